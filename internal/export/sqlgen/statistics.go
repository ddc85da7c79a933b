package sqlgen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A statistic is a long list of codes, and an ensemble tests it thousands of times. So it
// is looked up once for each row, in a subquery that the trees then select from.

func statisticName(f *schema.Feature) string {
	return fmt.Sprint("tree_statistic_", f.Derivation.First+f.Output)
}

// checkExportable refuses a model that scores words.
func checkExportable(m *model.Model) error {
	for i := range m.Features {
		f := &m.Features[i]
		if statistic, _ := derive.StatisticOf(f); statistic == nil && !IsSpelled(f) {
			return fmt.Errorf(`the model scores all the words of %s, which plain SQL cannot do; use tree_score, a single tree, or leave that column out of "text"`,
				suggest.Quote(m.ColumnName(i)))
		}
	}
	return nil
}

// withStatistics gives an expression the statistics that it tests.
func (w *writer) withStatistics(sql string) string {
	thresholds := map[int][]float64{}
	for _, t := range w.Trees {
		for i := 1; i < len(t); i++ {
			if feature := int(t[t[i].Parent].Feature); !IsSpelled(&w.Features[feature]) {
				thresholds[feature] = append(thresholds[feature], t[i].When.High)
			}
		}
	}
	if len(thresholds) == 0 {
		return sql
	}
	var columns []string
	for _, feature := range slices.Sorted(maps.Keys(thresholds)) {
		f := &w.Features[feature]
		columns = append(columns, w.lookup(f, slices.Compact(slices.Sorted(slices.Values(thresholds[feature]))))+" AS "+statisticName(f))
	}
	return fmt.Sprintf(w.arithmetic.let, sql, strings.Join(columns, ",\n"))
}

// lookup is a CASE of a statistic. Codes that no threshold tells apart share one of their values.
func (w *writer) lookup(f *schema.Feature, thresholds []float64) string {
	statistic, numbers := derive.StatisticOf(f)
	plain, alike := f.Derivation.Plain, make([][]int32, len(thresholds)+1)
	for code, x := range statistic.Values {
		interval, _ := slices.BinarySearch(thresholds, x)
		alike[interval] = append(alike[interval], int32(code))
	}
	unknown, _ := slices.BinarySearch(thresholds, statistic.Unknown)
	sql := "CASE " + w.when([]string{condition(w.dialect, plain, &model.Condition{Null: true})}) + "CAST(NULL AS " + w.arithmetic.double + ")"
	for interval, codes := range alike {
		if codes != nil && interval != unknown {
			values := strings.Join(spellCodes(w.dialect, plain, numbers, codes), ", ")
			sql += "\n  " + w.when([]string{w.dialect.operand(plain, &model.Condition{}) + " IN (" + values + ")"}) + w.number(statistic.Values[codes[0]])
		}
	}
	return sql + "\n  ELSE " + w.number(statistic.Unknown) + " END"
}

// spellCodes lists some of a column's categories, or of its numbers if it has those.
func spellCodes(d dialect, column *schema.Feature, numbers []float64, codes []int32) (values []string) {
	for _, code := range codes {
		if numbers != nil {
			values = append(values, d.literal(column, value.Int(int64(numbers[code]))))
		} else {
			values = append(values, d.category(column, int(code))...)
		}
	}
	return values
}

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
	statistic, numbers := derive.StatisticOf(f)
	if IsSpelled(f) {
		return value.Text(Condition(f, when))
	} else if statistic == nil {
		return value.Value{}
	}
	plain, d := f.Derivation.Plain, plainSQLite{}
	if b.lists[statistic] == nil {
		b.lists[statistic] = newCodeList(plain, statistic, numbers)
	}
	list := b.lists[statistic]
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

func newCodeList(column *schema.Feature, statistic *derive.Statistic, numbers []float64) *codeList {
	codes, list := ints.UpTo(int32(len(statistic.Values))), &codeList{starts: []int{0}}
	slices.SortStableFunc(codes, func(a, b int32) int { return cmp.Compare(statistic.Values[a], statistic.Values[b]) })
	var text strings.Builder
	for i, spelled := range spellCodes(plainSQLite{}, column, numbers, codes) {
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
