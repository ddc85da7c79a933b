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
	if search.Bytes, err = l.searchBytes(); err != nil {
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
		m.Report.Warnings = []string{`The search for the best tree did not finish, so this is the best that it found. ` +
			`To get a proof, lower "max_depth" or "max_leaves", use fewer "features", or give it more "max_seconds".`}
	}
	return m, l.finish(m, settings)
}

// searchBytes is the memory for the search's cache and recursion. It is less than
// usual only where the usual amount would not fit.
func (j *Job) searchBytes() (int64, error) {
	const leastBytes = 1 << 18
	used, bytes := j.bytes+optimal.TableBytes(j.Table, j.Limits.Threads), int64(optimal.UsualBytes)
	// As much again is garbage between collections.
	for bytes > leastBytes && !j.Limits.Memory.Fits(used+2*bytes) {
		bytes /= 2
	}
	return bytes, j.Limits.Memory.Check(used + 2*bytes)
}
