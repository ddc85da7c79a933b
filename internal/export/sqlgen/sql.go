package sqlgen

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// SQLOptions say what SQL is wanted. The zero value is SQLite's prediction.
type SQLOptions struct {
	Dialect string
	Output  string
	Class   value.Value // for the output "probability"
	From    string      // a table, to have a whole SELECT
}

// maxSQL is the longest statement that SQLite takes by default.
const maxSQL = 1_000_000_000

// fewComparisons are compiled about as quickly as tables are walked, and are easier to read.
const fewComparisons = 300

var errTooLong = errors.New(`the SQL would be over 1 GB; train a smaller model with "max_depth", "max_leaves" or "trees"`)

// SQL is an expression that answers as the model does, or a SELECT of it.
func SQL(m *model.Model, o SQLOptions) (string, error) {
	if err := cmp.Or(
		option.OneOf("dialect", o.Dialect, "sqlite", "postgres", "duckdb", "spark"),
		option.OneOf("output", o.Output, "prediction", "probability", "node"),
		checkExportable(m),
	); err != nil {
		return "", err
	}
	w := &writer{Model: m, dialect: exactSQLite{}, arithmetic: sqliteArithmetic}
	remote, name := &warehouse{engine: engines[o.Dialect], engineName: o.Dialect, holdsText: map[*schema.Feature]bool{}}, sqltext.Quoted
	if remote.name != nil {
		remote.hadNulls = featuresWithNulls(m)
		w.dialect, w.arithmetic, name = remote, remote.arithmetic, remote.name
	}
	table, err := tableName(o.From, name)
	if err != nil {
		return "", err
	}
	mayWalk, size := remote.name != nil && !hasHugeThreshold(m) && m.Card() == nil, comparisons(m, o)
	var sql string
	// DuckDB plans a choice among classes, or a subquery of statistics, in far more time than its size explains.
	isSlowToPlan := o.Dialect == "duckdb" && !m.IsSingle() && (len(m.Label.Categories) > 2 || len(w.lookups()) > 0)
	if mayWalk && o.From != "" && (size > fewComparisons || isSlowToPlan) {
		sql, err = w.selectByWalking(remote, o, table)
	} else {
		w.form = cases{w}
		sql, err = w.output(o)
		sql = w.withStatistics(sql)
		if o.From != "" {
			sql = "SELECT *, " + sql + " AS " + o.column() + "\nFROM " + table
		} else if mayWalk && size > remote.mostComparisons {
			sql = "-- This is more than " + o.Dialect + ` can compile. Add the option "from" to tree_sql, for a statement that it can run.` + "\n" + sql
		}
	}
	if max(w.size, len(sql)) > maxSQL {
		return "", errTooLong
	}
	return sql, cmp.Or(err, remote.err)
}

func (o SQLOptions) column() string { return cmp.Or(o.Output, "prediction") }

func tableName(from string, name func(string) string) (string, error) {
	parts := strings.Split(from, ".")
	for i, part := range parts {
		if from != "" && part == "" || strings.Contains(part, "${") {
			return "", errors.New(`option "from" must be a table's name, such as "orders" or "shop.orders"`)
		}
		parts[i] = name(part)
	}
	return strings.Join(parts, "."), nil
}

// comparisons is about how many the CASEs would have, counting ten listed categories as one.
func comparisons(m *model.Model, o SQLOptions) (count int) {
	_, isNested := model.AsBoosted(m.Kind)
	for _, t := range m.Trees {
		for node, depth := range t.Depths() {
			count += len(t[node].When.Codes) / 10
			if !isNested {
				count += min(depth, len(m.Features))
			} else if !t[node].IsLeaf() {
				count++
			}
		}
	}
	if _, isForest := m.Kind.(model.Forest); isForest && o.Output != "probability" && len(m.Label.Categories) > 2 {
		count *= len(m.Label.Categories)
	}
	return count
}

// A writer spells one model in one dialect.
type writer struct {
	*model.Model
	dialect    dialect
	arithmetic arithmetic
	form       form
	size       int // of the branches so far; it writes no more past maxSQL
}

func (w *writer) output(o SQLOptions) (string, error) {
	switch {
	case o.Output == "probability":
		class, err := w.RankedClass(o.Class)
		if err == nil && class == model.None {
			err = cmp.Or(w.CheckClasses(), errors.New(`the output "probability" needs the option "class" unless there are just two`))
		}
		if err != nil {
			return "", err
		}
		return w.formula().probability(class), nil
	case !value.IsNull(o.Class):
		return "", errors.New(`option "class" is for a probability; add "output": "probability"`)
	case o.Output == "node":
		if _, err := w.Single(); err != nil {
			return "", fmt.Errorf(`the output "node": %w`, err)
		}
		return w.form.choose(strconv.Itoa), nil
	case w.IsRegression():
		return w.formula().number(), nil
	case w.IsSingle():
		return w.form.choose(func(node int) string { return w.dialect.literal(&w.Label, w.Answer(&w.Trees[0][node])) }), nil
	case len(w.Label.Categories) > 2 && o.From == "":
		return "", fmt.Errorf(`a %s with %d classes is written as a whole SELECT; add the option "from" with the table's name, or ask for one class's "probability"`,
			w.Kind.Name(), len(w.Label.Categories))
	}
	return w.predictedClass(), nil
}

func (w *writer) number(x float64) string {
	return w.dialect.literal(&schema.Feature{}, value.Float(x))
}
