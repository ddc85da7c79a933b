package learn

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A distantLearner grows one greedy tree on rows that are not in memory.
type distantLearner struct {
	*Job
	all     grow.Rows
	holdout holdout
}

func (j *Job) newDistantLearner(ctx context.Context) (learner, error) {
	if j.away != nil {
		return &distantLearner{j, j.away, &remoteHoldout{Job: j}}, j.Reserve(binned.Bytes(j.away.Bins, j.Table, j.Limits))
	}
	if err := j.binToFile(ctx); err != nil {
		return nil, err
	}
	return &distantLearner{j, j.file, &fileHoldout{Job: j}}, j.Reserve(binned.Bytes(j.file.Bins, j.Table, j.Limits))
}

func (l *distantLearner) fit(ctx context.Context, _ []int32) (m *model.Model, err error) {
	m, settings := &model.Model{Header: l.Header()}, l.newTreeSettings()
	if l.Options.needsTuning() {
		if settings, err = l.tune(ctx, settings, l.holdout, l.Table.Len()); err != nil {
			return nil, err
		}
	}
	t, err := settings.tree(ctx, l.all)
	if err != nil {
		return nil, err
	}
	m.Trees = []model.Tree{t}
	return m, l.finish(m, settings)
}

func (l *distantLearner) judge(_ context.Context, m *model.Model) ([]bool, error) {
	return leafClasses(m), nil
}
