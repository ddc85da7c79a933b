package learn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// constantWarning says if a model is no better than a constant, and the likely cause. A
// tree or a forest that was bound to be a constant gets none.
func (s summary) constantWarning(ctx context.Context, f *learner.Fitted, verdict evaluate.Verdict) []string {
	o := s.options
	if isBound := o.AllowsNoSplit() || o.Rows.LeastLabel == o.Rows.MostLabel; isBound && !o.Kind().StopsEarly {
		return nil
	}
	switch {
	case !slices.ContainsFunc(f.Trees, f.Kind.TellsRowsApart):
		return []string{"The model is a constant: it gives every row the same answer. " + s.whyConstant(ctx, f.MinLeaf) + "."}
	case verdict.LosesToConstant:
		return []string{"On rows that it held out, the model is no better than a constant, beyond what chance gives. " + s.whyConstant(ctx, f.MinLeaf) + "."}
	}
	return nil
}

func (s summary) whyConstant(ctx context.Context, minLeaf float64) string {
	const fewOfAClass = 10
	o, rows := s.options, s.options.Rows
	label := suggest.Quote(rows.Label.Name)
	weightShare, varianceShare := s.largestShares(ctx)
	switch {
	case rows.LeastLabel == rows.MostLabel:
		return fmt.Sprintf("The label %s has only one value", label)
	case o.AllowsNoSplit():
		return `"max_depth" or "max_leaves" allows no split`
	case rows.Evidence()*rows.Unit() < 2*minLeaf:
		return fmt.Sprintf(`The table is too small for two leaves of %.6g rows; lower "min_leaf"`, minLeaf)
	case rows.Rows < options.TextbookRows:
		return "The likely cause is that there are too few rows"
	case weightShare > 0.25:
		return fmt.Sprintf("One row has %s of the weight in %s; cap the weights", value.Percent(weightShare), suggest.Quote(o.Weight))
	case varianceShare > 0.25 && o.Loss != options.Absolute && o.Loss != options.Quantile:
		return fmt.Sprintf(`A few extreme values of %s outweigh all others; mend them, or boost with "loss": "absolute"`, label)
	case len(rows.Support) == 2 && slices.Min(rows.Support) < fewOfAClass*rows.Unit():
		return "The likely cause is that one class has too few rows"
	case o.Monotone != nil:
		return `The features may say too little about the label, or only against the directions in "monotone"`
	case o.Loss == options.Absolute || o.Loss == options.Quantile:
		return fmt.Sprintf(`The features may say too little about the label, or one value of %s may be that quantile of every kind of row`, label)
	default:
		return "The likely cause is that the features say too little about the label, as feature_gains would show"
	}
}

// largestShares is the most that one row has of the weight, and of a number's variance.
func (s summary) largestShares(ctx context.Context) (weight, variance float64) {
	if s.rows == nil {
		return 0, 0
	}
	rows, scale := s.options.Rows, s.options.Scale
	total, mean := rows.Evidence()*rows.Unit(), 0.0
	for o := range dataset.Outcomes(ctx, s.rows) {
		weight = max(weight, o.Weight/total)
		mean += o.Weight / total * (o.Actual / scale)
	}
	if !rows.IsRegression() {
		return weight, 0
	}
	squares := math.SmallestNonzeroFloat64
	for o := range dataset.Outcomes(ctx, s.rows) {
		deviation := o.Actual/scale - mean
		square := o.Weight / total * deviation * deviation
		squares += square
		variance = max(variance, square)
	}
	return weight, variance / squares
}
