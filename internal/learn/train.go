package learn

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// Train learns to predict the column label from the source's other columns.
func Train(ctx context.Context, source data.Source, label string, options Options) (*model.Model, error) {
	j, err := Load(ctx, source, label, options)
	if err != nil {
		return nil, err
	}
	return work.Supervise(ctx, j.train)
}

func (j *Job) train(ctx context.Context) (*model.Model, error) {
	warnings, err := j.tableWarnings(ctx, j.Options.holdsOut())
	if err != nil {
		return nil, err
	}
	sample, err := j.newSample(ctx)
	if err != nil {
		return nil, err
	}
	m, err := j.fit(ctx, sample, j.Rows)
	if err != nil {
		return nil, err
	}

	m.Report.Algorithm, m.Report.Rows, m.Report.SkippedRows = j.Options.Algorithm, int64(j.Table.Len()), int64(j.Table.Skipped)
	var predicted []bool
	if m.Combine == model.One {
		m.Report.TrainingScore, predicted = score.OfLeaves(m.Model), leafClasses(m.Model)
	} else if predicted, err = j.judgeForest(ctx, m); err != nil {
		return nil, err
	}
	if !m.IsRegression() {
		m.Report.Commonest = slices.Index(j.support, slices.Max(j.support))
	}
	m.Report.Warnings = append(warnings, unpredictedWarnings(m.Model, predicted)...)
	return m.Model, nil
}

// A fitted model still knows which rows each of its trees was grown on.
type fitted struct {
	*model.Model
	draws [][]uint8 // in a forest: for each tree, how often it drew each row of the table
}

// fit learns a model from a sample of those rows, which it uses up.
func (j *Job) fit(ctx context.Context, sample grow.Sample, rows []int32) (m fitted, err error) {
	m.Model = &model.Model{Header: j.Header()}
	settings := j.newTreeSettings()
	if j.Options.needsTuning() {
		if settings, err = j.tune(ctx, settings, sample, rows); err != nil {
			return m, err
		}
	}
	if m.Report.Options, err = settings.chosen().MarshalJSON(); err != nil {
		return m, err
	}
	if j.Options.Algorithm == forest {
		m.Combine = model.Mean
		m.Trees, m.draws, err = j.growForest(ctx, settings, sample, rows)
		return m, err
	}
	t, err := settings.tree(ctx, sample)
	m.Trees = []model.Tree{t}
	return m, err
}
