package optimal

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/exact"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Learner grows the greedy tree, and then searches for the best one. It implements
// learner.Learner, for exact values that have been sorted.
type Learner struct{ *options.Complete }

func (l Learner) Fit(ctx context.Context, space *spill.Space, rows dataset.Dataset) (*learner.Fitted, error) {
	sorted, recipe := rows.(*exact.Sorted), tree.NewRecipe(l.Complete)
	recipe.Space = space
	settings := settings{Grow: &recipe.Settings, Alpha: options.Or(l.Alpha, 0), Seconds: options.Or(l.MaxSeconds, 0)}
	memory := space.Memory.Sub()
	defer memory.Close()
	if err := settings.reserve(memory, sorted.Table, space.Threads); err != nil {
		return nil, err
	}
	greedy, err := recipe.Tree(ctx, space, sorted)
	if err != nil {
		return nil, err
	}
	work.Phase(ctx, "searching for the best tree")
	t, proof, err := search(ctx, sorted.Table, sorted.Rows, greedy, settings)
	if err != nil {
		return nil, err
	}
	memory.Close()
	fitted, err := recipe.Single(space, t)
	if err != nil {
		return nil, err
	}
	fitted.Report.Proof = &proof
	if !proof.Proven {
		fitted.Report.Warnings = []string{unproven(settings.Bytes)}
	}
	return fitted, nil
}

// usualBytes is settings.Bytes where nothing limits it.
const usualBytes = 256 << 20

func unproven(bytes int64) string {
	warning := `The search for the best tree did not finish, so this is the best that it found. ` +
		`To get a proof, lower "max_depth" or "max_leaves", use fewer "features", or give it more "max_seconds".`
	if bytes < usualBytes {
		warning += ` It had less memory than usual, so a higher "max_memory_mb" may give another tree.`
	}
	return warning
}

// reserve sets the memory for the search's cache and recursion, which is less than usual
// only where that would not fit. Threads take what is left, as they must not change the tree.
func (s *settings) reserve(memory *budget.Account, table *dataset.Table, mostThreads int) error {
	const leastBytes, rowBytes, rankBytes = 1 << 18, 160, 2 * 4 // a row's bytes include the greedy tree's
	rows := int64(table.Labels.Len())
	needed := func() int64 {
		perCell := bytesPerCell + rankBytes + min(s.Threads, batchSize)*(bytesPerCell+bytesPerStumpCell)
		return rows*(rowBytes+int64(len(table.Features)*perCell)) + 2*s.Bytes // as much again is garbage between collections
	}
	s.Bytes, s.Threads = usualBytes, 1
	for s.Bytes > leastBytes && !memory.Fits(needed()) {
		s.Bytes /= 2
	}
	s.Threads = mostThreads
	for s.Threads > 1 && !memory.Fits(needed()) {
		s.Threads--
	}
	return memory.Reserve(needed() - rows*rowBytes/2 - s.Bytes/2)
}
