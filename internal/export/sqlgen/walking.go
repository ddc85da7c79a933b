package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/export/fork"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// walking is the form in which the trees are tables. It notes the sums that are asked for, and
// an engine's template in walkers.go then works out all of them, as the array tree_sums.
type walking struct {
	*writer
	*tables
	engine *warehouse
	asked  map[[2]int]string // by the first tree and the class

	statement
}

// A statement is what those templates are given. Its lists are numbers between commas.
type statement struct {
	Table, Column, Result string
	// Values are expressions of the table's columns: each tested feature as a double. Slots are expressions of the array of those, tree_values.
	Values, Slots []string
	// These have an item for each step. The last two are the places that its two ways lead to.
	SlotOf, Thresholds, Sets, Firsts, Seconds list
	Words                                     list
	// These have an item for each tree of each sum. A walk that ends at a place, which is below 0, adds the answer number Offset − place.
	SumOf, Roots, Depths, Offsets list
	Answers                       list
	Sums                          []stretch // of those items
	Depth                         int
}

type stretch struct{ First, Last int }

type list []string

func (l list) String() string { return strings.Join(l, ",") }

func (l *list) addWhole(n int) { *l = append(*l, strconv.Itoa(n)) }

func (l *list) add(x float64) { *l = append(*l, strconv.FormatFloat(x, 'g', -1, 64)) }

func (w *writer) selectByWalking(engine *warehouse, o SQLOptions, table string) (sql string, err error) {
	f := &walking{writer: w, tables: newTables(w.Model), engine: engine, asked: map[[2]int]string{}}
	w.form, f.Table, f.Column = f, table, o.column()
	if f.Result, err = w.output(o); err != nil {
		return "", err
	}
	if engine.bind == "" {
		f.Result = w.let(f.Result, w.forecastColumns())
	} else {
		for _, column := range w.forecastColumns() {
			as := strings.LastIndex(column, " AS ")
			f.Result = fmt.Sprintf(engine.bind, column[:as], column[as+len(" AS "):], f.Result)
		}
	}
	f.addSlots()
	f.addSteps()
	var out strings.Builder
	err = engine.template().Execute(&out, &f.statement)
	return out.String(), err
}

func (f *walking) sum(s sum) string {
	key := [2]int{s.first, s.class}
	if f.asked[key] == "" {
		f.asked[key] = f.addSum(s.first, s.step, func(e end) float64 { return s.addend(&f.tables.Trees[e.tree][e.node]) })
	}
	return f.asked[key]
}

func (f *walking) addSum(first, step int, answer func(end) float64) string {
	own := stretch{First: len(f.Roots) + 1}
	for tree := first; tree < len(f.walks); tree += step {
		byTree := func(e end, tree int) int { return e.tree - tree }
		start, _ := slices.BinarySearchFunc(f.ends, tree, byTree)
		stop, _ := slices.BinarySearchFunc(f.ends, tree+1, byTree)
		f.SumOf.addWhole(len(f.Sums) + 1)
		f.Roots.addWhole(f.walks[tree].root)
		f.Depths.addWhole(max(1, f.walks[tree].depth))
		f.Offsets.addWhole(len(f.Answers) - start)
		f.Depth = max(f.Depth, f.walks[tree].depth)
		for i := start; i < stop && f.size <= maxSQL; i++ {
			f.Answers.add(answer(f.ends[i]))
			f.size += len(f.Answers[len(f.Answers)-1])
		}
	}
	own.Last = len(f.Roots)
	f.Sums = append(f.Sums, own)
	return fmt.Sprintf(f.engine.item, "tree_sums", len(f.Sums))
}

// choose numbers the different results. If they are the nodes' own numbers, it needs no CASE.
func (f *walking) choose(result func(node int) string) string {
	if !slices.ContainsFunc(f.ends, func(e end) bool { return result(e.node) != strconv.Itoa(e.node) }) {
		return "CAST(" + f.addSum(0, 1, func(e end) float64 { return float64(e.node) }) + " AS INTEGER)"
	}
	numbers, choices := map[string]int{}, ""
	number := f.addSum(0, 1, func(e end) float64 {
		spelled := result(e.node)
		if numbers[spelled] == 0 {
			numbers[spelled] = len(numbers) + 1
			choices += fmt.Sprintf(" WHEN %d THEN %s", len(numbers), spelled)
		}
		return float64(numbers[spelled])
	})
	return "CASE " + number + choices + " END"
}

func (f *walking) addSlots() {
	places, statistics, double := map[int]int{}, f.lookups(), f.engine.double
	for _, s := range f.slots {
		if places[s.feature] == 0 {
			x, isStatistic := statistics[s.feature]
			if !isStatistic {
				x = f.valueOf(s.feature)
			}
			f.Values = append(f.Values, "CAST("+x+" AS "+double+")")
			places[s.feature] = len(f.Values)
		}
		x := fmt.Sprintf(f.engine.item, "tree_values", places[s.feature])
		f.Slots = append(f.Slots, map[nullAs]string{
			lowest: "coalesce(" + x + ", CAST('-Infinity' AS " + double + "))", highest: "coalesce(" + x + ", CAST('Infinity' AS " + double + "))",
			flag: "CASE WHEN " + x + " IS NULL THEN 1 ELSE 0 END", code: x,
		}[s.null])
	}
	if f.slots == nil { // no list may be empty
		f.Values, f.Slots, f.steps = []string{"0"}, []string{"0"}, []step{{slot: 1}}
	}
}

// valueOf is a category's code, a date's milliseconds, or a number.
func (f *walking) valueOf(feature int) string {
	column, d := &f.tables.Features[feature], f.dialect
	if column.Derivation != nil {
		d = derived{d}
	}
	// The operand must do for all of the feature's conditions.
	neediest := &model.Condition{}
	for _, t := range f.tables.Trees {
		for i := 1; i < len(t); i++ {
			if when := &t[i].When; int(t[t[i].Parent].Feature) == feature && neediest.IsEmpty() && !isHuge(when.Low) && !isHuge(when.High) && misleadsAsFloat32(column, when) {
				neediest = when
			}
		}
	}
	x := d.operand(column, neediest)
	switch column.Kind {
	case schema.Numeric:
		return x
	case schema.Date:
		return fmt.Sprintf(f.engine.millis, x)
	}
	var sql strings.Builder
	fmt.Fprintf(&sql, "CASE WHEN %s IS NULL THEN %d ELSE CASE %[1]s", x, fork.Null(column))
	for _, spelling := range d.nulls(column) {
		fmt.Fprintf(&sql, " WHEN %s THEN %d", spelling, fork.Null(column))
	}
	for code := range column.Categories {
		if other, exists := column.OtherCode(); !exists || code != other {
			for _, spelling := range d.category(column, code) {
				fmt.Fprintf(&sql, " WHEN %s THEN %d", spelling, code)
			}
		}
	}
	return fmt.Sprintf("%s ELSE %d END END", &sql, fork.Unseen(column))
}

func (f *walking) addSteps() {
	for _, s := range f.steps {
		f.SlotOf.addWhole(s.slot)
		f.Thresholds.add(s.threshold)
		f.Sets.addWhole(s.set)
		f.Firsts.addWhole(s.next[0])
		f.Seconds.addWhole(s.next[1])
	}
	for _, word := range append(f.words, 0) {
		f.Words = append(f.Words, strconv.FormatInt(word, 10))
	}
}
