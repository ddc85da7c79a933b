package related

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Source is a relation with a plan's features after its own columns. Only those that are selected are worked out,
// and one that the relation has already is left to it.
type Source struct {
	stream.Relation
	ctx    context.Context
	db     Database
	limits budget.Limits
	plan   *Plan
	own    stream.Names
	added  []Feature
	names  []string
	tables *tables

	// These are set by Select. The relation's rows start with the selected ones of its own columns.
	places  []int
	asOf    *schema.Feature // nil if no feature needs it
	asOfAt  int
	lookups []lookup
	row     []value.Value
}

// A lookup is a maker, and where the relation's rows have its key.
type lookup struct {
	make      maker
	from, end int
}

// Widen reads nothing yet. The tables are reserved from the limits' memory.
func Widen(ctx context.Context, relation stream.Relation, plan *Plan, db Database, limits budget.Limits) *Source {
	s := &Source{Relation: relation, ctx: ctx, db: db, limits: limits, plan: plan, own: stream.NamesOf(relation)}
	s.listFeatures()
	return s
}

func (s *Source) listFeatures() {
	s.added = s.plan.Lacking(s.own)
	s.names = slices.Clone(s.own.All())
	for _, f := range s.added {
		s.names = append(s.names, f.Name)
	}
}

// Lacking lists the features that are not among some columns.
func (p *Plan) Lacking(columns stream.Names) []Feature {
	return slices.DeleteFunc(p.Features(), func(f Feature) bool { return columns.Index(f.Name) >= 0 })
}

// ChooseWindows completes a new plan. It reads all tables, and keeps them for Select.
func (s *Source) ChooseWindows() (err error) {
	if s.tables, err = load(s.ctx, s.db, s.limits, s.plan.Features()); err != nil {
		return err
	}
	for c, h := range s.tables.children {
		if c.Dating != nil {
			c.Windows = h.windows(s.plan.AsOf.unit())
		}
	}
	s.listFeatures()
	return nil
}

func (s *Source) Columns() []string { return s.names }

func (s *Source) IsKey(column int) (bool, error) {
	if column >= len(s.own.All()) {
		return false, nil
	}
	return s.Relation.IsKey(column)
}

func (s *Source) Role(column int) stream.Role {
	if added := column - len(s.own.All()); added >= 0 && s.added[added].Kind != Copy {
		return stream.Quantity
	}
	leadsFrom := func(f Feature) bool {
		return slices.ContainsFunc(f.Link().From, func(name string) bool { return s.own.Index(name) == column })
	}
	isAsOf := s.plan.AsOf != nil && column == s.own.Index(s.plan.AsOf.Name)
	if isAsOf || column < len(s.own.All()) && slices.ContainsFunc(s.added, leadsFrom) {
		return stream.Link
	}
	return stream.Plain
}

func (s *Source) Select(columns []int) (err error) {
	var own []int
	var wanted []Feature
	var byTable [][]placed
	s.places, s.lookups, s.asOf, s.row = nil, nil, nil, make([]value.Value, len(columns))
	for place, column := range columns {
		if column < len(s.own.All()) {
			own, s.places = append(own, column), append(s.places, place)
			continue
		}
		f := s.added[column-len(s.own.All())]
		at := slices.IndexFunc(byTable, func(others []placed) bool { return others[0].Link() == f.Link() })
		if at < 0 {
			at, byTable = len(byTable), append(byTable, nil)
		}
		wanted, byTable[at] = append(wanted, f), append(byTable[at], placed{f, place})
	}
	if err := s.plan.CheckSource(s.own, wanted); err != nil {
		return err
	}
	unit := 1.0
	if slices.ContainsFunc(wanted, Feature.needsTime) {
		s.asOf, s.asOfAt, unit = s.plan.AsOf.Feature(), len(own), s.plan.AsOf.unit()
		own = append(own, s.own.Index(s.asOf.Name))
	}
	if s.tables == nil {
		if s.tables, err = load(s.ctx, s.db, s.limits, wanted); err != nil {
			return err
		}
	}
	for _, features := range byTable {
		from := len(own)
		for _, name := range features[0].Link().From {
			own = append(own, s.own.Index(name))
		}
		s.lookups = append(s.lookups, lookup{s.tables.maker(features, unit), from, len(own)})
	}
	s.tables = nil // the lookups keep what they need
	return s.Relation.Select(own)
}

func (f Feature) needsTime() bool {
	return f.Kind == Age || f.Parent != nil && f.Parent.Start != nil || f.Child != nil && f.Child.Dating != nil
}

// CheckSource returns an error unless some columns have the keys and the time that some features are made from.
func (p *Plan) CheckSource(columns stream.Names, features []Feature) error {
	for _, f := range features {
		needed := f.Link().From
		if f.needsTime() {
			needed = append(slices.Clip(needed), p.AsOf.Name)
		}
		for _, name := range needed {
			if _, err := columns.Find(name); err != nil {
				return fmt.Errorf("the feature %s is made from a row's %s, but there is %w", suggest.Quote(f.Name), suggest.List(needed), err)
			}
		}
	}
	return nil
}

// Next may only follow Select.
func (s *Source) Next() ([]value.Value, error) {
	cells, err := s.Relation.Next()
	if err != nil {
		return nil, err
	}
	for i, place := range s.places {
		s.row[place] = cells[i]
	}
	var asOf float64
	if s.asOf != nil {
		if asOf, err = s.asOf.Encode(cells[s.asOfAt]); err != nil {
			return nil, err
		} else if math.IsNaN(asOf) {
			return nil, fmt.Errorf("%s is NULL or blank in a row, so it has no past; give it a time, or leave it out of the source", suggest.Quote(s.asOf.Name))
		}
	}
	for _, l := range s.lookups {
		l.make(cells[l.from:l.end], asOf, s.row)
	}
	return s.row, nil
}
