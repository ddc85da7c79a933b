package sqlgen

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Branches writes the conditions of one model's branches, and remembers what they share.
type Branches struct {
	lists map[*derive.Statistic]*codeList
}

// A codeList is a statistic's codes in the order of its values, spelled end to end.
type codeList struct {
	values []float64
	text   string
	starts []int
}

// NewBranches has remembered nothing yet.
func NewBranches() *Branches { return &Branches{map[*derive.Statistic]*codeList{}} }

// SQL is [Branch], also for a statistic. For a score of words it is NULL.
func (b *Branches) SQL(m *model.Model, t model.Tree, node int) value.Value {
	f, when := &m.Features[t[t[node].Parent].Feature], &t[node].When
	statistic, isLookup := derive.FormOf(f).(derive.Lookup)
	if derive.IsExpression(f) {
		return value.Text(Condition(f, when))
	} else if !isLookup {
		return value.Value{}
	}
	plain, d := f.Derivation.Plain, plainSQLite{}
	if b.lists[statistic.Statistic] == nil {
		b.lists[statistic.Statistic] = newCodeList(plain, statistic)
	}
	list := b.lists[statistic.Statistic]
	start, end := list.after(when.Low), max(list.after(when.Low), list.after(when.High))
	// A new code is in the branch, or not, without being listed.
	listed, operator, listsNulls := list.text[start:end], " IN (", when.Null
	if when.Holds(statistic.Unknown) {
		listed, operator, listsNulls = list.text[:start]+list.text[end:], " NOT IN (", !when.Null
	}
	if nulls := d.nulls(plain); listsNulls && plain.Kind == schema.Categorical && len(nulls) > 0 {
		listed += ", " + strings.Join(nulls, ", ")
	}
	x, choices := d.operand(plain, nil), []string(nil)
	if listed != "" {
		choices = append(choices, x+operator+listed[len(", "):]+")")
	} else if when.Holds(statistic.Unknown) {
		choices = append(choices, x+" IS NOT NULL")
	}
	if when.Null {
		choices = append(choices, x+" IS NULL")
	}
	return value.Text(anyOf(choices))
}

func newCodeList(column *schema.Feature, statistic derive.Lookup) *codeList {
	codes, list := ints.UpTo(int32(len(statistic.Values))), &codeList{starts: []int{0}}
	slices.SortStableFunc(codes, func(a, b int32) int { return cmp.Compare(statistic.Values[a], statistic.Values[b]) })
	var text strings.Builder
	for i, spelled := range spellCodes(plainSQLite{}, column, statistic.Numbers, codes) {
		text.WriteString(", " + spelled)
		list.values, list.starts = append(list.values, statistic.Values[codes[i]]), append(list.starts, text.Len())
	}
	list.text = text.String()
	return list
}

// after is where the codes start whose values are above a threshold.
func (l *codeList) after(threshold float64) int {
	return l.starts[sort.Search(len(l.values), func(i int) bool { return l.values[i] > threshold })]
}
