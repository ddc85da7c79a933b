package sqlgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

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

// checkExportable refuses a model with a feature that SQL cannot work out.
func checkExportable(m *model.Model) error {
	for i := range m.Features {
		if opaque, isOpaque := derive.FormOf(&m.Features[i]).(derive.Opaque); isOpaque {
			return fmt.Errorf(opaque.Why, suggest.Quote(m.ColumnName(i)))
		}
	}
	return nil
}

// withStatistics gives an expression the statistics that it tests, and a forecast its series.
func (w *writer) withStatistics(sql string) string {
	lookups, columns := w.lookups(), w.forecastColumns()
	for _, feature := range slices.Sorted(maps.Keys(lookups)) {
		columns = append(columns, lookups[feature]+" AS "+statisticName(&w.Features[feature]))
	}
	return w.let(sql, columns)
}

// let gives an expression the named ones that it refers to.
func (w *writer) let(sql string, columns []string) string {
	if len(columns) == 0 {
		return sql
	}
	return fmt.Sprintf(w.arithmetic.let, sql, strings.Join(columns, ",\n"))
}

// lookups gives the expression of each statistic that is tested.
func (w *writer) lookups() map[int]string {
	thresholds := map[int][]float64{}
	for _, t := range w.Trees {
		for i := 1; i < len(t); i++ {
			if feature := int(t[t[i].Parent].Feature); !derive.IsExpression(&w.Features[feature]) {
				thresholds[feature] = append(thresholds[feature], t[i].When.High)
			}
		}
	}
	lookups := map[int]string{}
	for feature, own := range thresholds {
		lookups[feature] = w.lookup(&w.Features[feature], slices.Compact(slices.Sorted(slices.Values(own))))
	}
	return lookups
}

// lookup is a CASE of a statistic. Codes that no threshold tells apart share one of their values.
func (w *writer) lookup(f *schema.Feature, thresholds []float64) string {
	statistic := derive.FormOf(f).(derive.Lookup)
	plain, alike := f.Derivation.Plain, make([][]int32, len(thresholds)+1)
	for code, x := range statistic.Values {
		interval, _ := slices.BinarySearch(thresholds, x)
		alike[interval] = append(alike[interval], int32(code))
	}
	unknown, _ := slices.BinarySearch(thresholds, statistic.Unknown)
	sql := "CASE " + w.when([]string{condition(w.dialect, plain, &model.Condition{Null: true})}) + "CAST(NULL AS " + w.arithmetic.double + ")"
	for interval, codes := range alike {
		if codes != nil && interval != unknown {
			values := strings.Join(spellCodes(w.dialect, plain, statistic.Numbers, codes), ", ")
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
