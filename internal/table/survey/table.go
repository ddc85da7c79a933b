package survey

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A table holds what the survey knows of a table. Its sample and its guessed keys are found when they are first needed.
type table struct {
	name, from string
	columns    stream.Names
	primary    []string
	hasRowID   bool
	isWanted   bool
	override   Override
	overridden []string // the source's columns that the overridden key of a child equals

	keys          []foreignKey
	areKeysKnown  bool
	declaresKeys  bool
	rows          [][]value.Value
	typed         []*dataset.Column
	isSampled     bool
	isUniqueByKey map[string]bool
}

func (t *table) is(name string) bool    { return name != "" && stream.Fold(name) == stream.Fold(t.name) }
func (t *table) has(column string) bool { return t.columns.Index(column) >= 0 }

// spelled returns some columns' names as the table has them, or nil if it lacks one.
func (t *table) spelled(columns []string) (names []string) {
	for _, column := range columns {
		if !t.has(column) {
			return nil
		}
		names = append(names, t.columns.All()[t.columns.Index(column)])
	}
	return names
}

func hasName(names []string, name string) bool { return stream.NewNames("", names).Index(name) >= 0 }

func (s *survey) query(format string, args ...any) (rows [][]value.Value) {
	if s.err == nil {
		s.err = s.db(fmt.Sprintf(format, args...), func(row []value.Value) error {
			rows = append(rows, value.CloneAll(row))
			return nil
		})
	}
	return rows
}

func (s *survey) find(name string) *table {
	if i := slices.IndexFunc(s.tables, func(t *table) bool { return t.is(name) }); i >= 0 {
		return s.tables[i]
	}
	return nil
}

// listTables takes a view only if it is named, as most views repeat a table.
func (s *survey) listTables() {
	named := stream.NewNames("", slices.Sorted(maps.Keys(s.Tables)))
	var all []string
	for _, row := range s.query(`SELECT name, type = 'table', wr FROM pragma_table_list WHERE name NOT LIKE 'sqlite\_%%' ESCAPE '\' ORDER BY name, schema <> 'temp', schema <> 'main'`) {
		t, isTable := &table{name: row[0].String()}, row[1].Int() == 1
		at := named.Index(t.name)
		if all = append(all, t.name); s.find(t.name) != nil || !isTable && at < 0 {
			continue
		}
		if t.isWanted = s.Tables == nil || at >= 0; at >= 0 {
			t.override = s.Tables[named.All()[at]]
		}
		var columns []string
		for _, column := range s.query("SELECT name FROM pragma_table_xinfo(%s) WHERE hidden <> 1", sqltext.String(t.name)) {
			columns = append(columns, column[0].String())
		}
		for _, column := range s.query("SELECT name FROM pragma_table_info(%s) WHERE pk > 0 ORDER BY pk", sqltext.String(t.name)) {
			t.primary = append(t.primary, column[0].String())
		}
		t.from, t.columns = sqltext.Quoted(t.name), stream.NewNames(suggest.Quote(t.name), columns)
		t.hasRowID, s.tables = isTable && row[2].Int() == 0 && !t.has("rowid"), append(s.tables, t)
	}
	for _, name := range named.All() {
		if s.find(name) == nil {
			s.fail(`option "related": no table %s; %s`, suggest.Quote(name), suggest.Instead(name, "tables", all))
		}
	}
}

const sampleRows = 2000

// sample returns rows from all over a table that has rowids, and the first rows of any other.
func (s *survey) sample(t *table) [][]value.Value {
	if t.isSampled {
		return t.rows
	}
	t.isSampled = true
	if t.hasRowID {
		t.rows = s.query(`WITH RECURSIVE tree_steps (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM tree_steps WHERE i < %[2]d),
			tree_ends (low, high) AS (SELECT (SELECT min(rowid) FROM %[1]s), (SELECT max(rowid) FROM %[1]s))
			SELECT * FROM %[1]s WHERE rowid IN (SELECT (SELECT min(rowid) FROM %[1]s WHERE rowid >= low + (1.0 * high - low) * (i + i * 61 %% 97 / 97.0) / %[2]d) FROM tree_steps, tree_ends)`, t.from, sampleRows)
	}
	if len(t.rows) < sampleRows/2 { // so it is small, or its rowids lie in clumps
		t.rows = s.query("SELECT * FROM %s LIMIT %d", t.from, sampleRows)
	}
	return t.rows
}

// values returns a column's sample, without NULLs and blanks.
func (s *survey) values(t *table, column string) (values []value.Value) {
	at := t.columns.Index(column)
	for _, row := range s.sample(t) {
		if !value.IsNull(row[at]) && !value.IsBlank(row[at]) {
			values = append(values, row[at])
		}
	}
	return values
}

// typed returns a table's sample as training would read it, without the columns that only name rows or people.
func (s *survey) typed(t *table) []*dataset.Column {
	if t.typed != nil || len(s.sample(t)) == 0 {
		return t.typed
	}
	space := spill.NewSpace(budget.Limits{Threads: 1, Memory: budget.New(0)})
	read, err := ingest.Read(s.ctx, space, &padded{table: t}, ingest.Choices{Label: padding[0], Task: schema.Regression, Missing: s.Missing})
	if s.err = cmp.Or(s.err, err); err == nil {
		t.typed = read.Features[1:]
	}
	return t.typed
}

// padded is a sample with a label and a feature before its own columns, as reading needs those.
type padded struct {
	*table
	next int
}

var padding = []string{"\x00label", "\x00feature"}

func (p *padded) Columns() []string { return slices.Concat(padding, p.columns.All()) }

func (p *padded) Next() ([]value.Value, error) {
	if p.next++; p.next > len(p.rows) {
		return nil, io.EOF
	}
	return slices.Concat([]value.Value{value.Int(0), value.Int(0)}, p.rows[p.next-1]), nil
}

// usable returns the typed columns that are no keys, and that the user has not excluded.
func (s *survey) usable(t *table, link []string) []*dataset.Column {
	keys := slices.Concat(link, t.override.Exclude)
	if len(t.primary) == 1 {
		keys = append(keys, t.primary...)
	}
	for _, key := range s.foreignKeys(t) {
		keys = append(keys, key.columns...)
	}
	return slices.DeleteFunc(slices.Clone(s.typed(t)), func(c *dataset.Column) bool {
		return hasName(keys, c.Name) || c.TakesNumbers() && ingest.IsNamedAsKey(c.Name)
	})
}
