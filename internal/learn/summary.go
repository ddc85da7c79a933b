package learn

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// A summary is what a model's report needs to know of its training.
type summary struct {
	options  *options.Complete
	rows     dataset.Dataset // nil if they stay with an engine
	skipped  int
	warnings []string
}

// write fills in a model's report, and has the model forget what it does not test.
func (s summary) write(ctx context.Context, f *learner.Fitted, verdict evaluate.Verdict) {
	rows, report := s.options.Rows, &f.Report
	report.Algorithm, report.TrainingScore, report.OOBScore = s.options.Algorithm, verdict.Training.Value, verdict.OOBScore
	report.Rows, report.SkippedRows = int64(rows.Rows), int64(s.skipped)
	if !rows.IsRegression() {
		report.Commonest = slices.Index(rows.Support, slices.Max(rows.Support))
	}
	report.Warnings = slices.Concat(s.warnings, report.Warnings, s.constantWarning(ctx, f, verdict), unpredictedWarning(f.Model, rows, verdict.Training.Predicted))
	f.ForgetUntested()
}
