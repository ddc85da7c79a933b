package learn

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// summarise fills in a model's report: its scores on the training rows, and all warnings.
func (t *Training) summarise(ctx context.Context, f *learner.Fitted) (*model.Model, error) {
	rows, report := t.Options.Rows, &f.Report
	work.Phase(ctx, "scoring")
	var score *metrics.Score
	if f.KnownScore != nil {
		score = f.KnownScore(ctx)
	} else {
		judged, err := evaluate.Training(ctx, t.Space, f.Model, t.Rows, f.Bags)
		if err != nil {
			return nil, err
		}
		score = judged.All.Summary()
		if !judged.OutOfBag.IsEmpty() {
			report.OOBScore = new(judged.OutOfBag.Score())
			f.LosesWhenHeldOut = judged.LosesOutOfBag(rows.Support)
		}
	}
	report.Algorithm, report.Rows, report.SkippedRows, report.TrainingScore = t.Options.Algorithm, int64(rows.Rows), int64(t.skipped), score.Value
	if !rows.IsRegression() {
		report.Commonest = slices.Index(rows.Support, slices.Max(rows.Support))
	}
	report.Warnings = slices.Concat(t.Warnings, report.Warnings, t.constantWarning(ctx, f), unpredictedWarning(f.Model, score.Predicted), t.PlaceWarning())
	report.Notes = t.placeNote()
	f.ForgetUntested()
	return f.Model, nil
}
