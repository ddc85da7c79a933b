package sqlgen

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
)

// A forecast looks its series up once for each row, as a text that has all that series' numbers at
// fixed places. Every engine can cut a number out of a text, and their arrays are all different.
const (
	seriesName, positionName = "tree_series", "tree_position"
	doubleWidth, codeWidth   = 24, 6
)

// The doubles that open a series' text. The codes of its levels follow, and then those of its season.
const (
	baseScaleAt = iota
	leastLevelAt
	levelUnitAt
	leastSeasonAt
	seasonUnitAt
	doubles
)

func seriesText(s *series.Series) string {
	var text strings.Builder
	for _, x := range [doubles]float64{s.BaseScale, s.Levels.Least, s.Levels.Unit, s.Seasons.Least, s.Seasons.Unit} {
		fmt.Fprintf(&text, "%0*.16e", doubleWidth, x)
	}
	for _, code := range slices.Concat(s.Levels.Codes, s.Seasons.Codes) {
		fmt.Fprintf(&text, "%0*d", codeWidth, code)
	}
	return "'" + text.String() + "'"
}

// forecastColumns are the named expressions that forecast refers to. A model that is no forecast has none.
func (w *writer) forecastColumns() []string {
	f := w.Forecast
	if f == nil {
		return nil
	}
	text := seriesText(&f.Series[0])
	if len(f.Keys) > 0 {
		text = "coalesce(" + w.lookUpSeries(f.Series, 0) + ", " + seriesText(&f.New) + ")"
	}
	count := w.dialect.count(f.TimeColumn(), f.Unit)
	position := fmt.Sprintf("floor((%s - (%s)) / %s + %s)", count, w.double(f.Unit.Count(f.Latest)), w.double(f.Length), w.double(f.Tolerance()))
	return []string{text + " AS " + seriesName, position + " AS " + positionName}
}

func (w *writer) double(x float64) string {
	return "CAST(" + w.number(x) + " AS " + w.arithmetic.double + ")"
}

// lookUpSeries chooses among series whose keys agree before the k-th. It is NULL for a new one.
func (w *writer) lookUpSeries(all []series.Series, k int) string {
	if k == len(w.Forecast.Keys) {
		return seriesText(&all[0])
	}
	var sql strings.Builder
	for len(all) > 0 && w.size <= maxSQL {
		code := all[0].Key[k]
		end := sort.Search(len(all), func(i int) bool { return all[i].Key[k] > code })
		when := model.Condition{Null: code == series.Null}
		if !when.Null {
			when.Codes = []int32{code}
		}
		sql.WriteString("\n" + w.when([]string{condition(w.dialect, &w.Features[w.Forecast.Keys[k]], &when)}) + w.lookUpSeries(all[:end], k+1))
		all = all[end:]
	}
	return "CASE" + sql.String() + " END"
}

// forecast is the prediction, given the sum of the trees.
func (w *writer) forecast(trees string) string {
	f := w.Forecast
	cut := func(start string, width int) string {
		return fmt.Sprintf("CAST(substr(%s, %s, %d) AS %s)", seriesName, start, width, w.arithmetic.double)
	}
	double := func(i int) string { return cut(strconv.Itoa(1+i*doubleWidth), doubleWidth) }
	codeAt := func(i int) string { return cut(strconv.Itoa(1+doubles*doubleWidth+i*codeWidth), codeWidth) }

	var code strings.Builder
	fmt.Fprintf(&code, "CASE WHEN %s <= %d THEN %s", positionName, f.Knots[0], codeAt(0))
	for i := 1; i < len(f.Knots); i++ {
		before, knot := f.Knots[i-1], f.Knots[i]
		fmt.Fprintf(&code, "\nWHEN %[1]s <= %[2]d THEN (%[4]s * (%[2]d - %[1]s) + %[5]s * (%[1]s - (%[3]d))) / %[6]d", positionName, knot, before, codeAt(i-1), codeAt(i), knot-before)
	}
	level := fmt.Sprintf("(%s + %s * %s\nELSE %s END)", double(leastLevelAt), double(levelUnitAt), &code, codeAt(len(f.Knots)-1))

	phase := fmt.Sprintf("CAST(%[1]s - %[2]d * floor(%[1]s / %[3]s) AS INTEGER)", positionName, f.Season, w.double(float64(f.Season)))
	seasonCode := cut(fmt.Sprintf("%d + %d * %s", 1+doubles*doubleWidth+len(f.Knots)*codeWidth, codeWidth, phase), codeWidth)
	scale := double(baseScaleAt)
	if f.IsProportional {
		scale = "(" + scale + " + " + level + ")"
	}
	x := fmt.Sprintf("%s + %s * (%s + %s * %s + %s)", level, scale, double(leastSeasonAt), double(seasonUnitAt), seasonCode, trees)
	if f.IsNeverNegative {
		x = w.arithmetic.greatest + "(" + w.number(0) + ", " + x + ")"
	}
	return "CASE WHEN " + positionName + " IS NOT NULL THEN " + x + " END"
}

// countIn spells series.Unit.Count, given a time as it is encoded and a way to spell the parts of a date.
func countIn(unit series.Unit, encoded string, part func(derive.Part) string) string {
	switch unit {
	case series.Months:
		return "(12 * " + part(derive.Year) + " + " + part(derive.Month) + ")"
	case series.MonthDigits:
		return "(" + encoded + " - 88 * floor(" + encoded + " / 100.0))"
	}
	return encoded
}

func (plainSQLite) count(column *schema.Feature, unit series.Unit) string {
	x := exactSQLite{}.operand(column, nil)
	encoded := x
	if column.Kind == schema.Date {
		const epoch = "2440587.5" // the Julian day of 1 January 1970
		encoded = "round((" + x + " - " + epoch + ") * 86400000)"
	}
	return countIn(unit, encoded, func(part derive.Part) string { return sqlitePart(x, part) })
}

func (w *warehouse) count(column *schema.Feature, unit series.Unit) string {
	x := w.operand(column, &model.Condition{})
	encoded := x
	if column.Kind == schema.Date {
		encoded = fmt.Sprintf(w.millis, x)
	}
	return "CAST(" + countIn(unit, encoded, func(part derive.Part) string { return "EXTRACT(" + part.String() + " FROM " + x + ")" }) + " AS " + w.double + ")"
}
