package crossvalidate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// Scores are how models did on rows that they were not trained on.
type Scores struct {
	Metric       string
	Mean, Stddev float64   // of the scores that are not NaN
	Scores       []float64 // of each fold
	Leaves       float64
	Warnings     []string
}

// Score scores each fold by a metric, or for "" by accuracy or R².
func Score(ctx context.Context, source stream.Source, label string, o options.Options, folds *int, metricName string) (Scores, error) {
	if err := metrics.CheckMetric(metricName); err != nil {
		return Scores{}, err
	}
	r, err := New(ctx, source, label, o, folds, false)
	if err != nil {
		return Scores{}, err
	}
	defer r.Space.Close()
	metric, err := metrics.FindMetric(metricName, r.Header)
	if err != nil {
		return Scores{}, err
	}
	scores, err := r.scoreFolds(ctx, metric)
	if err != nil {
		return Scores{}, err
	}
	s := Scores{Metric: metric.Name, Scores: scores, Leaves: r.Leaves, Warnings: r.Warnings}
	known := slices.DeleteFunc(slices.Clone(scores), math.IsNaN)
	if len(known) < len(scores) {
		s.Warnings = append(s.Warnings, fmt.Sprintf(`%d of the %d folds %s, so they have no %s and are left out of the mean; lower "folds", or choose another "metric".`,
			len(scores)-len(known), len(scores), metric.Lacking, metric.Name))
	}
	s.Mean, s.Stddev = metrics.MeanAndStddev(known)
	return s, nil
}

// scoreFolds keeps the evaluation of only one fold at a time.
func (r *Run) scoreFolds(ctx context.Context, metric metrics.Metric) ([]float64, error) {
	var scores []float64
	e, memory := metrics.NewEvaluation(r.Header, metric.NeedsProbabilities), r.Space.Memory.Sub()
	err := r.Each(ctx, func(fold int, vote *predict.Vote, row *evaluate.HeldRow) error {
		if fold > len(scores) {
			scores = append(scores, metric.Of(e))
			e = metrics.NewEvaluation(r.Header, metric.NeedsProbabilities)
		}
		e.Add(vote, row.Outcome)
		return memory.GrowTo(e.Bytes())
	})
	if err != nil {
		return nil, err
	}
	return append(scores, metric.Of(e)), nil
}
