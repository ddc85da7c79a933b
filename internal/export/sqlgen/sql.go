package sqlgen

import (
	"cmp"
	"errors"
	"fmt"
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
	sql, err := w.output(o)
	sql = w.withStatistics(sql)
	if w.size > maxSQL {
		return "", errTooLong
	}
	if err = cmp.Or(err, remote.err); err != nil || o.From == "" {
		return sql, err
	}
	parts := strings.Split(o.From, ".")
	for i, part := range parts {
		if part == "" || strings.Contains(part, "${") {
			return "", errors.New(`option "from" must be a table's name, such as "orders" or "shop.orders"`)
		}
		parts[i] = name(part)
	}
	return "SELECT *, " + sql + " AS " + cmp.Or(o.Output, "prediction") + "\nFROM " + strings.Join(parts, "."), nil
}

// A writer spells one model in one dialect.
type writer struct {
	*model.Model
	dialect    dialect
	arithmetic arithmetic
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
		t, err := w.Single()
		if err != nil {
			return "", fmt.Errorf(`the output "node": %w`, err)
		}
		return w.tree(t, func(node int) string { return fmt.Sprint(node) }), nil
	case w.IsSingle():
		t := w.Trees[0]
		return w.tree(t, func(node int) string { return w.dialect.literal(&w.Label, w.Answer(&t[node])) }), nil
	case w.IsRegression():
		return w.formula().number(), nil
	case len(w.Label.Categories) > 2 && o.From == "":
		return "", fmt.Errorf(`a %s with %d classes is written as a whole SELECT; add the option "from" with the table's name, or ask for one class's "probability"`,
			w.Kind.Name(), len(w.Label.Categories))
	}
	return w.predictedClass(), nil
}

func (w *writer) number(x float64) string {
	return w.dialect.literal(&schema.Feature{}, value.Float(x))
}
