package sqlgen

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqltext"
)

// SQLOptions say what SQL is wanted. The zero value is SQLite's prediction.
type SQLOptions struct {
	Dialect string
	Output  string
	Class   data.Value // for the output "probability"
}

// maxSQL is the longest statement that SQLite takes by default.
const maxSQL = 1_000_000_000

var errTooLong = errors.New(`the SQL would be over 1 GB; train a smaller tree with "max_depth" or "max_leaves"`)

// SQL is one CASE expression that answers as the model does.
//
// The CASE is flat, as parsers overflow on nesting. Each subtree comes before
// its root, so a row with no branch falls through to the node where it stops;
// and so a node that answers as its parent does needs no line.
func SQL(m *model.Model, o SQLOptions) (string, error) {
	t, err := m.Single()
	if err = cmp.Or(err,
		option.OneOf("dialect", o.Dialect, "sqlite", "postgres", "duckdb", "spark"),
		option.OneOf("output", o.Output, "prediction", "probability", "node"),
	); err != nil {
		return "", err
	}
	var d dialect = exactSQLite{}
	w := &warehouse{engine: engines[o.Dialect], engineName: o.Dialect, holdsText: map[*data.Feature]bool{}}
	if w.name != nil {
		d = w
	}
	result, err := o.result(m, d)
	if err != nil {
		return "", err
	}
	var cases strings.Builder
	for node, region := range t.Regions() {
		if node > 0 && result(node) != result(int(t[node].Parent)) {
			fmt.Fprintf(&cases, "  WHEN %s THEN %s\n", sqltext.Join(terms(d, m, region), " AND "), result(node))
		}
		if cases.Len() > maxSQL {
			return "", errTooLong
		}
	}
	otherwise := result(0)
	if cases.Len() == 0 {
		return "CASE WHEN 1 = 1 THEN " + otherwise + " END", w.err
	}
	return "CASE\n" + cases.String() + "  ELSE " + otherwise + "\nEND", w.err
}

// result spells what each node yields.
func (o SQLOptions) result(m *model.Model, d dialect) (func(node int) string, error) {
	t, number := m.Trees[0], &data.Feature{}
	if o.Output == "probability" {
		class, err := m.RankedClass(o.Class)
		if err == nil && class == model.None {
			err = cmp.Or(m.CheckClasses(), errors.New(`the output "probability" needs the option "class" unless there are just two`))
		}
		return func(node int) string { return d.literal(number, data.Float(t[node].Share(class))) }, err
	}
	if !data.IsNull(o.Class) {
		return nil, errors.New(`option "class" is for a probability; add "output": "probability"`)
	}
	if o.Output == "node" {
		return func(node int) string { return fmt.Sprint(node) }, nil
	}
	return func(node int) string { return d.literal(&m.Label, m.Answer(&t[node])) }, nil
}
