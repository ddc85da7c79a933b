package learn

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// summarise fills in a model's report: its scores on the training rows, and all warnings.
func (t *Training) summarise(ctx context.Context, f *learner.Fitted) (*model.Model, error) {
	rows, report := t.Options.Rows, &f.Report
	work.Phase(ctx, "scoring")
	score, err := t.score(ctx, f)
	if err != nil {
		return nil, err
	}
	report.Algorithm, report.Rows, report.SkippedRows, report.TrainingScore = t.Options.Algorithm, int64(rows.Rows), int64(t.skipped), score.Value
	if !rows.IsRegression() {
		report.Commonest = slices.Index(rows.Support, slices.Max(rows.Support))
	}
	report.Warnings = slices.Concat(t.Warnings, report.Warnings, t.constantWarning(ctx, f), unpredictedWarning(f.Model, rows, score.Predicted), t.PlaceWarning())
	report.Notes = t.placeNote()
	f.ForgetUntested()
	if t.draft != nil {
		f.Profile = t.draft.Keep(f.Features, f.TestedColumns())
	}
	return f.Model, nil
}

// score judges a model by its rows, and has it take the plain columns.
func (t *Training) score(ctx context.Context, f *learner.Fitted) (score *metrics.Score, err error) {
	var asStored dataset.Dataset
	if t.offer != nil {
		asStored = t.offer.TrainingRows()
	}
	switch {
	case f.Bags != nil || f.KnownScore == nil && asStored == nil:
		judged, err := evaluate.Training(ctx, t.Space, f.Model, t.Rows, f.Bags)
		if err != nil {
			return nil, err
		}
		score = judged.All.Summary()
		if err := t.scoreOutOfBag(ctx, f, judged); err != nil {
			return nil, err
		}
	case asStored == nil:
		score = f.KnownScore(ctx)
	}
	if t.offer != nil {
		t.offer.Adopt(f.Model)
	}
	if asStored == nil {
		return score, nil
	}
	judged, err := evaluate.Training(ctx, t.Space, f.Model, asStored, nil)
	if err != nil {
		return nil, err
	}
	return judged.All.Summary(), nil
}

func (t *Training) scoreOutOfBag(ctx context.Context, f *learner.Fitted, judged *evaluate.Trained) error {
	if f.StandIn != nil {
		other, err := f.StandIn(ctx)
		if err != nil {
			return err
		}
		if judged, err = evaluate.Training(ctx, t.Space, other.Model, t.Rows, other.Bags); err != nil {
			return err
		}
	}
	if !judged.OutOfBag.IsEmpty() {
		f.Report.OOBScore, f.LosesWhenHeldOut = new(judged.OutOfBag.Score()), judged.LosesOutOfBag(t.Options.Rows.Support)
	}
	return nil
}
