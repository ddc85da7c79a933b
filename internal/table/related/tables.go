package related

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// tables hold what some features need of the related tables.
type tables struct {
	parents  map[*Parent]*parentRows
	children map[*Child]*history
}

// parentRows have nil for a column that is not wanted.
type parentRows struct {
	keys    *index
	rows    []int32 // of each key
	columns []*[]value.Value
	dates   []*[]float64
	starts  *[]float64
}

func load(ctx context.Context, db Database, limits budget.Limits, features []Feature) (*tables, error) {
	l, t := &loader{Limits: limits, indexes: map[string]*index{}}, &tables{map[*Parent]*parentRows{}, map[*Child]*history{}}
	times := map[*Child]func() []float64{}
	for _, f := range features {
		if f.Parent != nil {
			t.wantOfParent(l, f)
			continue
		}
		c, h := f.Child, t.children[f.Child]
		if h == nil {
			h = &history{keys: l.index(c.Link), measures: make([]*measure, len(c.Measures))}
			t.children[c], times[c] = h, func() []float64 { return nil }
			if c.Dating != nil {
				times[c] = l.times(c.Table, c.Dating)
			}
		}
		if f.Kind != Mean || h.measures[f.Index] != nil {
			continue
		} else if m := c.Measures[f.Index]; m.Category != nil {
			h.measures[f.Index] = &measure{marks: l.marks(c.Table, m.Name, *m.Category)}
		} else {
			h.measures[f.Index] = &measure{numbers: l.numbers(c.Table, m.Column)}
		}
	}
	if err := l.run(ctx, db); err != nil {
		return nil, err
	}
	return work.Supervise(ctx, func(ctx context.Context) (*tables, error) {
		for _, p := range t.parents {
			p.rows = p.keys.rows()
		}
		for c, h := range t.children {
			const entryBytes = 16
			if err := limits.Memory.Check(entryBytes * int64(len(*h.keys.codes))); err != nil {
				return nil, err
			} else if err := h.sort(ctx, limits.Threads, times[c]()); err != nil {
				return nil, err
			}
		}
		return t, nil
	})
}

func (t *tables) wantOfParent(l *loader, f Feature) {
	parent, p := f.Parent, t.parents[f.Parent]
	if p == nil {
		p = &parentRows{keys: l.index(parent.Link), columns: make([]*[]value.Value, len(parent.Columns)), dates: make([]*[]float64, len(parent.Dates))}
		if t.parents[parent] = p; parent.Start != nil {
			p.starts = l.numbers(parent.Table, *parent.Start)
		}
	}
	if f.Kind == Copy {
		p.columns[f.Index] = l.cells(parent.Table, parent.Columns[f.Index])
	} else {
		p.dates[f.Index] = l.numbers(parent.Table, parent.Dates[f.Index])
	}
}

// A maker works out one table's features for a source row, given its key and its time. It writes each at its place in a row.
type maker func(key []value.Value, asOf float64, row []value.Value)

// A placed feature has a place in the rows that a source yields.
type placed struct {
	Feature
	place int
}

func (t *tables) maker(features []placed, unit float64) maker {
	if parent := features[0].Parent; parent != nil {
		return t.parents[parent].maker(parent, features, unit)
	}
	return t.children[features[0].Child].maker(features[0].Child, features, unit)
}

func (p *parentRows) maker(parent *Parent, features []placed, unit float64) maker {
	return func(key []value.Value, asOf float64, row []value.Value) {
		at := p.keys.find(key)
		if at != none {
			at = p.rows[at]
		}
		if at != none && p.starts != nil {
			if start := (*p.starts)[at]; start > asOf || parent.IsEvent && start >= parent.Start.Grain.cutoff(asOf) {
				at = none
			}
		}
		for _, f := range features {
			row[f.place] = value.Value{}
			switch {
			case at == none:
			case f.Kind == Copy:
				row[f.place] = (*p.columns[f.Index])[at]
			default:
				if age := parent.Dates[f.Index].Grain.cutoff(asOf) - (*p.dates[f.Index])[at]; age > 0 {
					row[f.place] = value.Float(age / unit)
				}
			}
		}
	}
}

func (h *history) maker(c *Child, features []placed, unit float64) maker {
	cutoff := func(float64) float64 { return math.Inf(1) }
	if c.Dating != nil {
		cutoff = c.Dating.Grain().cutoff
	}
	return func(key []value.Value, asOf float64, row []value.Value) {
		p := h.before(h.keys.find(key), cutoff(asOf))
		window, from := 0.0, p.first
		for i := range features {
			f := &features[i]
			if f.Window != window {
				if window, from = f.Window, p.first; window > 0 {
					from = h.from(p, p.cutoff-window*unit)
				}
			}
			switch {
			case f.Kind == Count:
				row[f.place] = value.Int(int64(p.end - from))
			case from == p.end:
				row[f.place] = value.Value{}
			case f.Kind == Mean:
				row[f.place] = value.Float(h.measures[f.Index].mean(p, from))
			case f.Kind == SinceFirst:
				row[f.place] = value.Float((p.cutoff - h.times[p.first]) / unit)
			default:
				row[f.place] = value.Float((p.cutoff - h.times[p.end-1]) / unit)
			}
		}
	}
}
