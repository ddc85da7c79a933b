package learn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// The two ways in which a model is no better than a constant.
const (
	isConstant       = "The model is a constant: it gives every row the same answer"
	losesWhenHeldOut = "On rows that it held out, the model is no better than a constant, beyond what chance gives"
)

// constantWarning adds the likely cause to one of those. minLeaf is what the trees were grown with.
func (j *Job) constantWarning(ctx context.Context, what string, minLeaf float64) string {
	const fewOfAClass = 10
	o, label := &j.Options, suggest.Quote(j.Table.Label.Name)
	weightShare, varianceShare := j.largestShares(ctx)
	var cause string
	switch {
	case !j.labelVaries():
		cause = fmt.Sprintf("The label %s has only one value", label)
	case o.allowsNoSplit():
		cause = `"max_depth" or "max_leaves" allows no split`
	case j.evidence*j.weighing.Unit < 2*minLeaf:
		cause = fmt.Sprintf(`The table is too small for two leaves of %.6g rows; lower "min_leaf"`, minLeaf)
	case j.Table.Len() < textbookRows:
		cause = "The likely cause is that there are too few rows"
	case weightShare > 0.25:
		cause = fmt.Sprintf("One row has %.0f%% of the weight in %s; cap the weights", 100*weightShare, suggest.Quote(o.Weight))
	case varianceShare > 0.25 && o.Loss != absolute && o.Loss != quantile:
		cause = fmt.Sprintf(`A few extreme values of %s outweigh all others; mend them, or boost with "loss": "absolute"`, label)
	case len(j.support) == 2 && slices.Min(j.support) < fewOfAClass*j.weighing.Unit:
		cause = "The likely cause is that one class has too few rows"
	case o.Monotone != nil:
		cause = `The features may say too little about the label, or only against the directions in "monotone"`
	case o.Loss == absolute || o.Loss == quantile:
		cause = fmt.Sprintf(`The features may say too little about the label, or one value of %s may be that quantile of every kind of row`, label)
	default:
		cause = "The likely cause is that the features say too little about the label, as feature_gains would show"
	}
	return what + ". " + cause + "."
}

func (o *Options) allowsNoSplit() bool {
	return valueOr(o.MaxDepth, 1) == 0 || valueOr(o.MaxLeaves, 2) == 1
}

func (j *Job) labelVaries() bool {
	least, most := j.labelRange()
	return least < most
}

// largestShares is the most that one row has of the weight, and of a number's variance.
func (j *Job) largestShares(ctx context.Context) (weight, variance float64) {
	if j.away != nil {
		return 0, 0
	}
	total, mean := j.evidence*j.weighing.Unit, 0.0
	for o := range j.outcomes(ctx) {
		weight = max(weight, o.Weight/total)
		mean += o.Weight / total * (o.Actual / j.labelScale)
	}
	if j.Table.Classes != nil {
		return weight, 0
	}
	squares := math.SmallestNonzeroFloat64
	for o := range j.outcomes(ctx) {
		deviation := o.Actual/j.labelScale - mean
		square := o.Weight / total * deviation * deviation
		squares += square
		variance = max(variance, square)
	}
	return weight, variance / squares
}
