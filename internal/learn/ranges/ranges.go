// Package ranges makes a model's ranges from its errors on held-out rows.
//
// It first finds out where the errors are larger (steps.go), and then keeps the quantiles
// of the errors, each divided by its row's scale. That is split conformal prediction with
// normalised errors (Lei and others, 2018), one side at a time.
package ranges

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// Settings say what the ranges may test, and what is known of the rows.
type Settings struct {
	Features []schema.Feature
	Testable []int
	// Inflation is how many of the answers are one piece of evidence.
	Inflation       float64
	IsNeverNegative bool
}

// SettingsFor lets the ranges test a model's plain columns, and the derived features that it works out anyway.
func SettingsFor(m *model.Model, rows *dataset.Facts) Settings {
	s := Settings{Features: m.Features, Inflation: max(1, rows.Copies.Times), IsNeverNegative: rows.LeastLabel >= 0}
	isTested := make([]bool, len(m.Features))
	for _, t := range m.Trees {
		for _, feature := range t.Tested() {
			isTested[feature] = true
		}
	}
	for feature := range m.Features {
		// A model keeps the names of an untested column's categories only if they are too few to be private.
		if f := &m.Features[feature]; isTested[feature] || f.Derivation == nil && len(f.Categories) <= private.ManyValues {
			s.Testable = append(s.Testable, feature)
		}
	}
	return s
}

// fewestAnswers is the least for which a range of 80% can have a row beyond each end.
const fewestAnswers = 9

// Fit returns nil if there are too few answers.
func Fit(answers []evaluate.Answer, s Settings) *model.Ranges {
	r := &model.Ranges{Errors: make([]float32, model.RangeChances), IsNeverNegative: s.IsNeverNegative}
	for _, a := range answers {
		r.Unit = max(r.Unit, math.Abs(a.Actual-a.Prediction))
	}
	if len(answers) < fewestAnswers || !(r.Unit <= math.MaxFloat64) {
		return nil
	} else if r.Unit == 0 {
		return r
	}
	f := newFitting(answers, s, r.Unit)
	r.Both = f.steps(func(float64) bool { return true })
	r.Below = f.steps(func(miss float64) bool { return miss < 0 })
	r.Above = f.steps(func(miss float64) bool { return miss > 0 })

	misses := make([]weighted, len(answers))
	for i, a := range answers {
		miss := a.Actual - a.Prediction
		misses[i] = weighted{miss / max(r.Scale(a.Row, a.Prediction, miss < 0), math.SmallestNonzeroFloat64), f.weights[i]}
	}
	slices.SortStableFunc(misses, func(a, b weighted) int { return cmp.Compare(a.x, b.x) })
	for i := range r.Errors {
		r.Errors[i] = float32(max(-math.MaxFloat32, min(quantile(misses, model.RangeChance(i)), math.MaxFloat32)))
	}
	return r
}

type weighted struct{ x, weight float64 }

// quantile is given ascending numbers whose mean weight is 1. A new number is as likely to fall
// in any of the gaps that they leave, so the i-th of n stands for the chance i/(n+1).
func quantile(sorted []weighted, chance float64) float64 {
	wanted, below, place := chance*float64(len(sorted)+1), 0.0, 0.0
	for i, item := range sorted {
		before := place
		place, below = below+(item.weight+1)/2, below+item.weight
		if place >= wanted && i == 0 {
			return item.x
		} else if last := sorted[max(0, i-1)].x; place >= wanted {
			return min(item.x, last+(item.x-last)*(wanted-before)/(place-before))
		}
	}
	return sorted[len(sorted)-1].x
}
