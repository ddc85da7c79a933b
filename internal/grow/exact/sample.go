package exact

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/partition"
	"github.com/sqlite-dtree/sqlite-dtree/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Sample is rows of a table, listed once for each feature in order of that
// feature's values. Dividing a node keeps each list in order, so this is the
// only sorting that a tree needs.
type Sample struct {
	partition.Sample
	lists [][]split.Entry
}

// Sort makes a sample of those rows. It keeps the slice.
func Sort(ctx context.Context, table *data.Table, rows []int32, threads int) (*Sample, error) {
	s := &Sample{partition.Sample{Table: table, Rows: rows}, make([][]split.Entry, len(table.Features))}
	threads = grow.ThreadsFor(len(rows)*len(s.lists), threads)
	sorters := make([]sorter, threads)
	return s, work.Each(ctx, threads, len(s.lists), func(worker, feature int) error {
		s.lists[feature] = sorters[worker].sort(table.Features[feature], rows)
		return nil
	})
}

// Draw implements grow.Sample. Leaving rows out of a list keeps it sorted.
func (s *Sample) Draw(ctx context.Context, times []uint8, threads int, spent grow.Sample) (grow.Sample, error) {
	const undrawn = 1 << 31
	drawn := &Sample{s.Sample.Draw(times), make([][]split.Entry, len(s.lists))}
	if spent, ok := spent.(*Sample); ok {
		drawn.lists = spent.lists
	}
	places, next := make([]uint32, len(s.Rows)), uint32(0)
	for i, row := range s.Rows {
		places[i] = undrawn
		if times[row] > 0 {
			places[i], next = next, next+1
		}
	}
	return drawn, work.Each(ctx, grow.ThreadsFor(len(s.Rows)*len(s.lists), threads), len(s.lists), func(_, feature int) error {
		list, n := drawn.lists[feature], uint32(0)
		if size := len(drawn.Rows) + 1; cap(list) < size {
			list = make([]split.Entry, size+size/64) // with room for the next draw
		}
		list = list[:cap(list)]
		for _, e := range s.lists[feature] {
			e.Row = places[e.Row]
			list[n] = e
			n += 1 - e.Row/undrawn // the next entry overwrites an undrawn one
		}
		drawn.lists[feature] = list[:n]
		return nil
	})
}
