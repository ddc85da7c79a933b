package exact

import (
	"context"
	"sync"
	"unsafe"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/radix"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// Sorted is rows of a table, listed once for each feature in order of that feature's
// values. Dividing a node keeps each list in order, so this is the only sorting that a
// tree needs. It implements dataset.Dataset and grow.Rows.
type Sorted struct {
	*dataset.Sample
	lists [][]split.Entry
	spent *sync.Pool // the lists of draws that are over, for the next ones
}

// RowBytes is what Sorted takes for each row.
func RowBytes(features int) int64 { return int64(features) * int64(unsafe.Sizeof(split.Entry{})) }

// Sort lists a sample's rows.
func Sort(ctx context.Context, space *spill.Space, sample *dataset.Sample) (*Sorted, error) {
	const sorterRowBytes = 16
	s, rows := &Sorted{sample, make([][]split.Entry, len(sample.Columns)), new(sync.Pool)}, int64(sample.Len())
	sorters := make([]radix.Sorter, grow.ThreadsFor(sample.Len()*len(s.lists), space.Threads))
	scratch := sorterRowBytes * rows * int64(min(len(sorters), len(s.lists)))
	if err := space.Memory.Reserve(rows*RowBytes(len(s.lists)) + scratch); err != nil {
		return nil, err
	}
	defer space.Memory.Release(scratch)
	return s, work.Each(ctx, len(sorters), len(s.lists), func(thread, feature int) error {
		s.lists[feature] = sortColumn(&sorters[thread], sample.Columns[feature], sample.Rows)
		return nil
	})
}

// Draw needs no sorting, as leaving rows out of a list keeps it in order.
func (s *Sorted) Draw(ctx context.Context, space *spill.Space, draw dataset.Draw) (dataset.Dataset, error) {
	const undrawn = 1 << 31
	times := make([]uint8, s.Len())
	draw(0, times)
	drawn := &Sorted{s.Take(times), make([][]split.Entry, len(s.lists)), new(sync.Pool)}
	if err := space.Memory.Reserve(int64(s.Len())*dataset.DrawBytes + int64(drawn.Len())*RowBytes(len(s.lists))); err != nil {
		return nil, err
	}
	if spent, ok := s.spent.Get().(*Sorted); ok {
		drawn.lists = spent.lists
	}
	space.Defer(func() { s.spent.Put(drawn) })
	places, next := make([]uint32, s.Len()), uint32(0)
	for i := range places {
		places[i] = undrawn
		if times[i] > 0 {
			places[i], next = next, next+1
		}
	}
	return drawn, work.Each(ctx, grow.ThreadsFor(len(s.Rows)*len(s.lists), space.Threads), len(s.lists), func(_, feature int) error {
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
