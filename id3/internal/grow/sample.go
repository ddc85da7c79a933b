package grow

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Sample is rows of a table, listed once for each feature in order of that
// feature's values. Dividing a node keeps each list in order, so this is the
// only sorting that a tree needs.
type Sample struct {
	table *data.Table
	rows  []int32
	times []uint8 // how often each row of the table was drawn; nil for once
	lists [][]split.Entry
}

// Sort makes a sample of those rows. It keeps the slice.
func Sort(ctx context.Context, table *data.Table, rows []int32, threads int) (*Sample, error) {
	s := &Sample{table: table, rows: rows, lists: make([][]split.Entry, len(table.Features))}
	threads = threadsFor(len(rows)*len(s.lists), threads)
	sorters := make([]sorter, threads)
	return s, work.Each(ctx, threads, len(s.lists), func(worker, feature int) error {
		s.lists[feature] = sorters[worker].sort(table.Features[feature], rows)
		return nil
	})
}

// Draw copies the sample, with each row of the table taken that many times. It
// takes over the memory of spent, if that is not nil: a sample that a tree has used up.
func (s *Sample) Draw(ctx context.Context, times []uint8, threads int, spent *Sample) (*Sample, error) {
	const undrawn = 1 << 31
	drawn := &Sample{table: s.table, rows: make([]int32, 0, len(s.rows)), lists: make([][]split.Entry, len(s.lists))}
	if spent != nil {
		drawn.lists = spent.lists
	}
	places := make([]uint32, len(s.rows))
	for i, row := range s.rows {
		if places[i] = undrawn; times[row] > 0 {
			places[i], drawn.rows = uint32(len(drawn.rows)), append(drawn.rows, row)
		}
		if times[row] > 1 {
			drawn.times = times
		}
	}
	return drawn, work.Each(ctx, threadsFor(len(s.rows)*len(s.lists), threads), len(s.lists), func(_, feature int) error {
		list, n := drawn.lists[feature], uint32(0)
		if size := len(drawn.rows) + 1; cap(list) < size {
			list = make([]split.Entry, size+size/64) // with room for the next draw
		}
		list = list[:cap(list)]
		for _, e := range s.lists[feature] {
			e.Row = places[e.Row]
			list[n] = e
			n += 1 - e.Row/undrawn
		}
		drawn.lists[feature] = list[:n]
		return nil
	})
}

// weigh fills weights, which may be nil, with the support of each row.
func (s *Sample) weigh(rows []int32, weights []float64) {
	for i := range weights {
		weights[i] = s.table.Weight(int(rows[i]))
	}
	for i := 0; s.times != nil && i < len(weights); i++ {
		weights[i] *= float64(s.times[rows[i]])
	}
}

// fewCells is work too small to be worth handing to other goroutines.
const fewCells = 1 << 14

func threadsFor(cells, threads int) int {
	if cells < fewCells {
		return 1
	}
	return threads
}
