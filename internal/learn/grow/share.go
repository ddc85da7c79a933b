package grow

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
)

// FewCells is work too small to be worth handing to other goroutines.
const FewCells = 1 << 14

// ThreadsFor is how many threads are worth using on that many cells.
func ThreadsFor(cells, threads int) int {
	if cells < FewCells {
		return 1
	}
	return threads
}

// Share spreads a level's work over threads. A node so large that one thread
// would be left alone with it goes to together, which shares it out by feature.
// The others go to alone, the largest first.
func Share(ctx context.Context, threads int, nodes []*Open, together func(o *Open) error, alone func(thread int, o *Open) error) error {
	cellsOf := func(o *Open) int { return o.Rows.Len() * len(o.Features) }
	cells := 0
	for _, o := range nodes {
		cells += cellsOf(o)
	}
	threads = ThreadsFor(cells, threads)
	if threads > 1 {
		nodes = slices.SortedFunc(slices.Values(nodes), func(a, b *Open) int { return cellsOf(b) - cellsOf(a) })
	}
	for ; threads > 1 && len(nodes) > 0 && cellsOf(nodes[0]) >= max(4*FewCells, cells/(2*threads)); nodes = nodes[1:] {
		if err := together(nodes[0]); err != nil {
			return err
		}
		cells -= cellsOf(nodes[0])
	}
	return work.Each(ctx, threads, len(nodes), func(thread, i int) error { return alone(thread, nodes[i]) })
}
