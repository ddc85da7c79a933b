package learn

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/optimal"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// An optimalLearner grows the greedy tree, and then searches for the best one.
type optimalLearner struct{ treeLearner }

func (l *optimalLearner) fit(ctx context.Context, rows []int32) (*model.Model, error) {
	m, sample, settings, err := l.start(ctx, rows)
	if err != nil {
		return nil, err
	}
	search := optimal.Settings{Grow: &settings.Settings, Alpha: valueOr(l.Options.Alpha, 0), Seconds: valueOr(l.Options.MaxSeconds, 0)}
	if search.Bytes, search.Threads, err = l.searchRoom(); err != nil {
		return nil, err
	}
	greedy, err := settings.tree(ctx, sample)
	if err != nil {
		return nil, err
	}
	work.Phase(ctx, "searching for the best tree")
	t, proof, err := optimal.Search(ctx, l.Table, rows, greedy, search)
	if err != nil {
		return nil, err
	}
	m.Trees, m.Report.Proof = []model.Tree{t}, &proof
	if !proof.Proven {
		m.Report.Warnings = []string{unproven(search.Bytes)}
	}
	return m, l.finish(m, settings)
}

func unproven(bytes int64) string {
	warning := `The search for the best tree did not finish, so this is the best that it found. ` +
		`To get a proof, lower "max_depth" or "max_leaves", use fewer "features", or give it more "max_seconds".`
	if bytes < optimal.UsualBytes {
		warning += ` It had less memory than usual, so a higher "max_memory_mb" may give another tree.`
	}
	return warning
}

// searchRoom is the memory for the search's cache and recursion, which is less than usual
// only where that would not fit. Threads take what is left, as they must not change the tree.
func (j *Job) searchRoom() (bytes int64, threads int, err error) {
	const leastBytes = 1 << 18
	// As much again is garbage between collections.
	needed := func() int64 { return j.bytes + optimal.TableBytes(j.Table, threads) + 2*bytes }
	bytes, threads = optimal.UsualBytes, 1
	for bytes > leastBytes && !j.Limits.Memory.Fits(needed()) {
		bytes /= 2
	}
	threads = j.Limits.Threads
	for threads > 1 && !j.Limits.Memory.Fits(needed()) {
		threads--
	}
	return bytes, threads, j.Limits.Memory.Check(needed())
}
