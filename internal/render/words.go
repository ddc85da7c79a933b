package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
)

// Drawings are for people, so they spell things briefly rather than as SQL.

// word is a value without quotes, unless it could then be misread.
func word(v data.Value) string {
	text := sqltext.Visible(v.String())
	if v.Type() == data.TextType && (text == "" || text == "NULL" || text != strings.TrimSpace(text) || strings.Contains(text, ", ")) {
		return "'" + text + "'"
	}
	return text
}

// brief is a number in about four digits, or all those of its whole part.
func brief(x float64) string { return briefBeside(x, x) }

// briefBeside keeps four digits of x, and more if its spread is small beside it.
func briefBeside(x, spread float64) string {
	digits := 4
	if size := math.Abs(x); size >= 1000 && size < 1e15 {
		digits = int(math.Log10(size)) + 1
	}
	if ratio := math.Abs(x / spread); ratio > 100 && ratio < 1e17 {
		digits = max(digits, int(math.Log10(ratio))+3)
	}
	return data.FormatNumber(data.Round(x, min(digits, 17)))
}

// rows is a support with its unit.
func rows(support float64) string {
	if support == 1 {
		return "1 row"
	}
	return brief(support) + " rows"
}

// percent says 0% or 100% only if that is exact.
func percent(share float64) string {
	if share > 0 && share < 1 {
		share = max(0.01, min(share, 0.99))
	}
	return strconv.Itoa(int(math.Round(100*share))) + "%"
}

// answer is what a node predicts.
func answer(m *tree.Model, t tree.Tree, node int) string {
	if m.IsRegression() {
		return briefBeside(t[node].Mean, stddev(m, &t[0]))
	}
	return word(m.Answer(&t[node]))
}

func stddev(m *tree.Model, n *tree.Node) float64 { return math.Sqrt(n.Impurity) * m.Scale }

// bound is a threshold in just the digits that part the training rows.
func bound(f *data.Feature, t float64, digits uint8) string {
	if f.Kind == data.Date {
		return f.Decode(t).String()
	}
	if digits > 0 {
		t = data.Round(t, int(digits))
	}
	return data.FormatNumber(t)
}

// outcome is a branch without its feature's name: some values, and how they
// relate to it, such as "≤" and "13", or "in" and "a", "b", "+3 more".
func outcome(f *data.Feature, c *tree.Condition, most int) (relation string, values []string) {
	relation = "="
	switch {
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
		values = append(values, word(f.Categories[code]))
	}
	return relation, values
}

// orNull is the end of a branch that also takes NULL.
func orNull(c *tree.Condition) string {
	if c.Null && (c.HasNumbers() || len(c.Codes) > 0) {
		return " or NULL"
	}
	return ""
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
