// Package survey looks at a database's schema, and at a sample of each table, to plan the features of the option "related".
//
// table.go describes a table, keys.go finds what leads where, and times.go how rows are dated. parent.go and child.go then say what each table gives.
package survey

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/related"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// A Request is a source, and what the options say of it.
type Request struct {
	From    string   // a FROM clause
	Columns []string // as it names them
	Origins []Origin // of each of those

	Label, Weight, Time string
	Exclude, Missing    []string
	// Tables has those to follow, or nothing for all.
	Tables map[string]Override
}

// An Origin is the table's column that a source's column shows. It is empty for an expression.
type Origin struct{ Table, Column string }

// An Override is what the user says of a table, in place of the guesses.
type Override struct {
	Key     []string
	Time    string
	NoTime  bool
	Exclude []string
}

type survey struct {
	Request
	ctx    context.Context
	db     related.Database
	tables []*table
	source *table

	plan     related.Plan
	asOfs    []float64 // a sample, ascending
	warnings []string
	err      error // the first, after which queries give no rows
}

// Plan returns a plan that still lacks its windows, and warnings of what was left out.
func Plan(ctx context.Context, db related.Database, r Request) (*related.Plan, []string, error) {
	s := &survey{Request: r, ctx: ctx, db: db, source: &table{name: "the source", from: r.From, columns: stream.NewNames("the source", r.Columns)}}
	s.listTables()
	s.checkOverrides()
	s.findAsOf()
	var excluded []string
	for _, key := range s.sourceKeys() {
		if key.isExcluded {
			excluded = append(excluded, key.columns...)
		} else {
			s.follow(key)
		}
	}
	if excluded != nil {
		s.warn(`No table is reached through %s, which "exclude" lists. A key is never a feature itself, so it need not be listed.`, suggest.List(excluded))
	}
	s.nameTables()
	return &s.plan, s.warnings, cmp.Or(s.err, s.checkReached())
}

func (s *survey) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
}

func (s *survey) fail(format string, args ...any) { s.err = cmp.Or(s.err, fmt.Errorf(format, args...)) }

// follow adds the parents and the children of one of the source's keys.
func (s *survey) follow(key *sourceKey) {
	for _, p := range key.parents {
		if p.table.isWanted && !s.isOwn(p.table, key, p.key) {
			s.addParent(p.table, s.link(p.table, p.key, s.source, key.columns))
		}
	}
	for _, t := range s.tables {
		if !t.isWanted {
			continue
		}
		for _, columns := range s.childKeys(t, key) {
			if !s.isOwn(t, key, columns) && !s.hasLabels(t, key, columns) {
				s.addChild(t, s.link(t, columns, s.source, key.columns))
			}
		}
	}
}

func (s *survey) checkOverrides() {
	for _, t := range s.tables {
		o := t.override
		for _, name := range slices.Concat(o.Key, o.Exclude, []string{o.Time}) {
			if _, err := t.columns.Find(name); name != "" && err != nil {
				s.fail(`option "related": %w`, err)
			}
		}
	}
}

func (s *survey) checkReached() error {
	paths := s.plan.Paths()
	for _, t := range s.tables {
		if s.Tables != nil && t.isWanted && !slices.ContainsFunc(paths, func(p related.Path) bool { return p.Table == t.name }) {
			return fmt.Errorf(`option "related": nothing can be taken from %s. %s`, suggest.Quote(t.name), s.whyNot(t.name))
		}
	}
	if paths == nil {
		return fmt.Errorf(`option "related" found no table to learn from. %s`, s.whyNot("orders"))
	}
	return nil
}

func (s *survey) whyNot(example string) string {
	return cmp.Or(strings.Join(s.warnings, " "), fmt.Sprintf(`The source needs a key that leads there, and its own table is never used. `+
		`Select the key in the source, and declare a foreign key or name it, as in {"related": {%q: {"key": "customer"}}}`, example))
}

// nameTables tells apart the paths that lead to one table.
func (s *survey) nameTables() {
	parents, children := map[string]int{}, map[string]int{}
	for _, p := range s.plan.Parents {
		parents[p.Table]++
	}
	for _, c := range s.plan.Children {
		children[c.Table]++
	}
	for i := range s.plan.Parents {
		p := &s.plan.Parents[i]
		if p.Name = p.Table; parents[p.Table] > 1 {
			p.Name += "(" + strings.Join(p.From, ", ") + ")"
		}
	}
	for i := range s.plan.Children {
		c := &s.plan.Children[i]
		from, key := strings.Join(c.From, " and "), strings.Join(c.Key, " and ")
		if c.Name = c.Table; children[c.Table] > 1 {
			if c.Name += " by " + from; stream.Fold(from) != stream.Fold(key) {
				c.Name += " as " + key
			}
		}
	}
}
