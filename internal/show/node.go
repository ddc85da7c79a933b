package show

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Answer is what a node predicts.
func Answer(m *model.Model, t model.Tree, node int) string {
	if !m.Kind.KnowsLabels() && t[node].Value >= 0 {
		return "+" + Brief(t[node].Value)
	} else if m.IsRegression() {
		return BriefBeside(t[node].Value, Stddev(m, &t[0]))
	}
	return Word(m.Answer(&t[node]))
}

// Stddev is the spread of a node's labels.
func Stddev(m *model.Model, n *model.Node) float64 { return math.Sqrt(n.Impurity) * m.Scale }

// bound is a threshold, exactly if it is short. A long one is rounded as far as still parts the
// training rows, but never upwards: the model must send the shown number the way that the rule says.
func bound(f *schema.Feature, t float64, digits uint8) string {
	if _, isPart := derive.FormOf(f).(derive.Part); isPart && !f.IsClock() {
		return value.FormatNumber(math.Floor(t)) // as there is no year 2011.5
	}
	if f.Kind == schema.Date || f.IsClock() {
		return f.Decode(t).String()
	}
	const short, rounded = 7, 5
	if digits == 0 || value.Round(t, max(short, int(digits)+1)) == t {
		return value.FormatNumber(t)
	}
	// The lower row lies as far below t as the upper one above it, so one more digit keeps clear of it.
	kept := max(rounded, int(digits))
	if shown := value.Round(t, kept); shown <= t {
		return value.FormatNumber(shown)
	}
	return value.FormatNumber(roundDown(t, kept+1))
}

// roundDown is the greatest number of that many digits that does not exceed x.
func roundDown(x float64, digits int) float64 {
	nearest := value.Round(x, digits)
	if nearest <= x {
		return nearest
	}
	lastPlace := math.Pow10(int(math.Floor(math.Log10(math.Abs(x)))) + 1 - digits)
	return min(x, value.Round(nearest-lastPlace, digits))
}

// Outcome is a branch without its feature's name: some values, and how they
// relate to it, such as "≤" and "13", or "in" and "a", "b", "+3 more".
func Outcome(f *schema.Feature, c *model.Condition, most int) (relation string, values []string) {
	relation = "="
	switch {
	case f.NegatedName != "" && c.Holds(0) != c.Holds(1):
		return "=", []string{map[bool]string{true: "yes", false: "no"}[c.Holds(1)]}
	case f.Traits.Has(schema.ZeroOne) && c.Holds(0) != c.Holds(1):
		return "=", []string{value.Bool(c.Holds(1)).String()}
	case c.HasLow() && c.HasHigh():
		relation, values = ">", []string{bound(f, c.Low, c.Digits) + " and ≤ " + bound(f, c.High, c.Digits)}
	case c.HasLow():
		relation, values = ">", []string{bound(f, c.Low, c.Digits)}
	case c.HasHigh():
		relation, values = "≤", []string{bound(f, c.High, c.Digits)}
	case c.HasNumbers():
		return "is", []string{"not NULL"}
	case len(c.Codes) == 0:
		return "is", []string{"NULL"}
	case len(c.Codes) > 1:
		relation = "in"
	}
	for i, code := range c.Codes {
		if i == most-1 && len(c.Codes) > most {
			values = append(values, fmt.Sprintf("+%d more", len(c.Codes)-i))
			break
		}
		values = append(values, Word(f.Categories[code]))
	}
	return relation, values
}

// OrNull is the end of a branch that also takes NULL.
func OrNull(c *model.Condition) string {
	if c.Null && (c.HasNumbers() || len(c.Codes) > 0) {
		return " or NULL"
	}
	return ""
}

// Statement says a condition on a feature that holds or does not, such as that a text contains a word. It is "" for any other.
func Statement(f *schema.Feature, c *model.Condition) string {
	switch {
	case f.NegatedName == "" || c.Holds(0) == c.Holds(1):
		return ""
	case c.Holds(1):
		return sqltext.Visible(f.Name)
	}
	return sqltext.Visible(f.NegatedName)
}

// Subject is the name of a feature in a condition. Whether a statement is NULL is a matter of its column.
func Subject(f *schema.Feature) string {
	if f.NegatedName != "" {
		return sqltext.Visible(f.Derivation.Plain.Name)
	}
	return sqltext.Visible(f.Name)
}

// BranchText is the way into a node, with at most that many categories listed.
func BranchText(m *model.Model, t model.Tree, node, most int) string {
	f, when := &m.Features[t[t[node].Parent].Feature], &t[node].When
	if statement := Statement(f, when); statement != "" && when.Null {
		return statement + " or is NULL"
	} else if statement != "" {
		return statement
	}
	relation, values := Outcome(f, when, most)
	list := strings.Join(values, ", ")
	if relation == "in" {
		list = "{" + list + "}"
	}
	return Subject(f) + " " + relation + " " + list + OrNull(when)
}

const classesInText = 6

// StatsText is a node's support, and its classes or its spread.
func StatsText(m *model.Model, t model.Tree, node int) string {
	n := &t[node]
	switch {
	case !m.Kind.KnowsLabels():
		return Size(m.Header, n.Support)
	case m.IsRegression() && n.IsLeaf():
		return Size(m.Header, n.Support) + ", sd " + Brief(Stddev(m, n))
	case m.IsRegression():
		return Size(m.Header, n.Support) + ", mean " + Answer(m, t, node)
	case len(n.Counts) == 1 && n.IsLeaf() && n.Counts[0].Class == n.Class:
		return Size(m.Header, n.Support)
	}
	counts := n.Counts
	if len(counts) > classesInText {
		counts = slices.SortedStableFunc(slices.Values(counts), func(a, b model.Count) int { return cmp.Compare(b.Support, a.Support) })
	}
	var parts []string
	for _, count := range counts[:min(len(counts), classesInText)] {
		parts = append(parts, Word(m.Label.Categories[count.Class])+": "+Brief(count.Support))
	}
	if len(counts) > classesInText {
		parts = append(parts, "…")
	}
	return Size(m.Header, n.Support) + "; " + strings.Join(parts, ", ")
}
