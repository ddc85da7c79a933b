// Package binned is the Splitter that works from histograms.
//
// Each feature's values are first sorted into a few bins. A node's histogram
// says how many rows of each class lie in each bin, and that is all that the
// choice of a split needs. The Splitter asks a [Counter] for them: the one here
// counts a dataset's labels, package boost counts gradients, and package pushdown asks an engine.
package binned

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
)

// A Counter has the rows of one tree, and counts them. H is its kind of histogram.
type Counter[H any] interface {
	// Root sums up all the rows.
	Root(ctx context.Context) (*grow.Open, error)
	// Count gives the histogram of each node.
	Count(ctx context.Context, nodes []*grow.Open) ([]H, error)
	// Divide sends each node's rows down its branches, by its route, and sums up each branch.
	Divide(ctx context.Context, nodes []*grow.Open, routes []Route) error
}

// A Route is the branch that each bin of a split's feature takes. It lists the
// bins that the node has rows in.
type Route []Turn

// A Turn is one bin and its branch.
type Turn struct{ Bin, Branch uint32 }

// A Reader understands one kind of histogram.
type Reader[H any] interface {
	// Choose gives a node its split and its branches, if it has any. Calls that
	// run at once have different threads.
	Choose(ctx context.Context, thread int, o *grow.Open, histogram H) (Route, error)
	// Cells is about how many cells a node's histogram has.
	Cells(o *grow.Open) int
	// Subtracts reports whether Subtract is exact, and quicker than counting that node.
	Subtracts(o *grow.Open) bool
	// Subtract gives a branch's histogram from its parent's, which it uses up, and
	// its sibling's.
	Subtract(parent, sibling H, o *grow.Open) H
	// Release takes back a histogram that is no longer needed.
	Release(histogram H)
}

// A Postponer is a Counter that answers no question about a single node at once.
// It notes the questions, and answers them all together.
type Postponer interface {
	// CountPostponed answers some, and gives their nodes, whose splits should be chosen again.
	CountPostponed(ctx context.Context) ([]*grow.Open, error)
}

// Room limits the cells of the histograms that are in memory for one call of
// Count, and of those that are kept for subtracting from.
type Room struct{ Counted, Kept int }

const cellBytes = 30

// RoomIn is the usual room, as far as a budget allows.
func RoomIn(memory *budget.Account) Room {
	kept := int(memory.Part(8, cellBytes<<20) / cellBytes)
	return Room{Counted: max(1, kept/8), Kept: kept}
}

// MostHistogramBytes is the memory of the histograms that fit in that room.
func MostHistogramBytes(memory *budget.Account) int64 {
	return 2 * cellBytes * int64(RoomIn(memory).Kept)
}

// A splitter implements grow.Splitter.
type splitter[H any] struct {
	counter Counter[H]
	reader  Reader[H]
	threads int
	room    Room

	routes    map[*grow.Open]Route
	kept      map[*grow.Open]*family[H] // under a node until it is divided, and then under its larger branch
	keptCells int
}

// A family is a node's histogram, and its two branches.
type family[H any] struct {
	histogram       H
	cells           int
	smaller, larger *grow.Open
}

// NewSplitter makes a Splitter that has a counter's histograms read by reader.
func NewSplitter[H any](counter Counter[H], reader Reader[H], threads int, room Room) grow.Splitter {
	return &splitter[H]{counter: counter, reader: reader, threads: threads, room: room, routes: map[*grow.Open]Route{}, kept: map[*grow.Open]*family[H]{}}
}

func (s *splitter[H]) Root(ctx context.Context) (*grow.Open, error) { return s.counter.Root(ctx) }

// A task is a node to count. If it has a family, its sibling's histogram is had by subtraction.
type task[H any] struct {
	node     *grow.Open
	isWanted bool // or else it is a leaf, and is counted only for its sibling's sake
	family   *family[H]
}

func (s *splitter[H]) Find(ctx context.Context, nodes []*grow.Open) error {
	tasks := s.plan(nodes)
	for len(tasks) > 0 {
		n, cells := 0, 0
		for ; n < len(tasks) && (cells < s.room.Counted || n < s.threads && cells < s.room.Kept/2); n++ {
			cells += s.reader.Cells(tasks[n].node)
		}
		if err := s.run(ctx, tasks[:n], grow.ThreadsFor(cells, s.threads)); err != nil {
			return err
		}
		clear(tasks[:n])
		tasks = tasks[n:]
	}
	return nil
}

// plan counts only the smaller of two branches, where the parent's histogram was kept.
func (s *splitter[H]) plan(nodes []*grow.Open) (tasks []task[H]) {
	familyOf := map[*grow.Open]*family[H]{}
	for _, o := range nodes {
		if f := s.kept[o]; f != nil {
			familyOf[f.smaller] = f
		}
	}
	for _, o := range nodes {
		if s.kept[o] == nil {
			tasks = append(tasks, task[H]{o, true, familyOf[o]})
			delete(familyOf, o)
		}
	}
	for _, o := range nodes {
		if f := s.kept[o]; f != nil && familyOf[f.smaller] != nil {
			tasks = append(tasks, task[H]{f.smaller, false, f})
		}
	}
	for o, f := range s.kept {
		if o == f.larger { // its branches are being counted now, or are leaves
			delete(s.kept, o)
			s.keptCells -= f.cells
		}
	}
	return tasks
}

func (s *splitter[H]) run(ctx context.Context, tasks []task[H], threads int) error {
	counted := make([]*grow.Open, len(tasks))
	for i := range tasks {
		counted[i] = tasks[i].node
	}
	histograms, err := s.counter.Count(ctx, counted)
	if err != nil {
		return err
	}
	// A finding is a node, its histogram, and the route of its split.
	type finding struct {
		node      *grow.Open
		histogram H
		route     Route
	}
	findings := make([]finding, 2*len(tasks))
	err = work.Each(ctx, threads, len(findings), func(thread, i int) (err error) {
		f := &findings[i]
		switch t := tasks[i/2]; {
		case i%2 == 0 && t.isWanted:
			f.node, f.histogram = t.node, histograms[i/2]
		case i%2 == 1 && t.family != nil:
			f.node, f.histogram = t.family.larger, s.reader.Subtract(t.family.histogram, histograms[i/2], t.family.larger)
		default:
			return nil
		}
		f.route, err = s.reader.Choose(ctx, thread, f.node, f.histogram)
		return err
	})
	for postponer, postpones := s.counter.(Postponer); postpones && err == nil; {
		var again []*grow.Open
		again, err = postponer.CountPostponed(ctx)
		for i := 0; i < len(findings) && err == nil; i++ {
			if f := &findings[i]; slices.Contains(again, f.node) {
				f.route, err = s.reader.Choose(ctx, 0, f.node, f.histogram)
			}
		}
		postpones = again != nil
	}
	for i, f := range findings {
		switch {
		case f.route != nil:
			s.routes[f.node] = f.route
			s.keep(f.node, f.histogram)
		case f.node != nil:
			s.reader.Release(f.histogram)
		case i%2 == 0:
			s.reader.Release(histograms[i/2])
		}
	}
	return err
}

// keep saves a node's histogram if that will spare counting its larger branch.
func (s *splitter[H]) keep(o *grow.Open, histogram H) {
	f := &family[H]{histogram, s.reader.Cells(o), o.Branches[0], o.Branches[1]}
	if f.smaller.Rows.Len() > f.larger.Rows.Len() {
		f.smaller, f.larger = f.larger, f.smaller
	}
	if len(o.Branches) == 2 && s.reader.Subtracts(f.larger) && s.keptCells+f.cells <= s.room.Kept {
		s.kept[o], s.keptCells = f, s.keptCells+f.cells
	} else {
		s.reader.Release(histogram)
	}
}

func (s *splitter[H]) Apply(ctx context.Context, nodes []*grow.Open) error {
	routes := make([]Route, len(nodes))
	for i, o := range nodes {
		routes[i] = s.routes[o]
		if f := s.kept[o]; f != nil {
			s.kept[f.larger] = f
		}
		delete(s.routes, o)
		delete(s.kept, o)
	}
	return s.counter.Divide(ctx, nodes, routes)
}
