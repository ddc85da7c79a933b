package model

import (
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
)

// Ranges say how far a row's label may lie from its prediction. They come from the errors on rows that training held out.
//
// Each row has a scale, which is larger where the model is less sure. An error divided by that scale
// has about the same distribution in every row, whose quantiles are kept. In a forecast, the scale is also multiplied by the series' spread.
type Ranges struct {
	Errors []float32 // ascending, at each of the RangeChances
	Unit   float64   // the scale before any step
	// The steps multiply the scale: of all errors, of those below the prediction, and of those above it.
	Both, Below, Above []RangeStep
	IsNeverNegative    bool
}

// A RangeStep is a test of one feature, and a factor for each outcome.
type RangeStep struct {
	Feature       int     // or None for the prediction, or in a forecast for its series.Pattern
	Limit         float64 // a number passes if it is less
	Codes         []int32 // a category passes if it is one of these, which ascend
	Yes, No, Null float32
}

// The chances of a range's ends. It holds 80% of the labels.
const LowChance, HighChance = 0.1, 0.9

// RangeChances is how many quantiles are kept. Their log-odds are evenly spaced, so the tails have many.
const RangeChances = 65

// logOddsStep has the chances of a range's ends among those that are kept, and reaches 0.00015 and 0.99985.
var logOddsStep = math.Log(HighChance/LowChance) / 8

// RangeChance returns the i-th of those chances.
func RangeChance(i int) float64 { return 1 / (1 + math.Exp(float64(RangeChances/2-i)*logOddsStep)) }

// Factor returns the step's factor for an encoded row.
func (s *RangeStep) Factor(row []float64, prediction float64) float64 {
	x := prediction
	if s.Feature != None {
		x = row[s.Feature]
	}
	passes := x < s.Limit
	if s.Codes != nil {
		_, passes = slices.BinarySearch(s.Codes, int32(x))
	}
	if math.IsNaN(x) {
		return float64(s.Null)
	} else if passes {
		return float64(s.Yes)
	}
	return float64(s.No)
}

// Scale returns a row's scale for the errors on one side of its prediction.
func (r *Ranges) Scale(row []float64, prediction float64, isBelow bool) float64 {
	scale, side := r.Unit, r.Above
	if isBelow {
		side = r.Below
	}
	for _, steps := range [...][]RangeStep{r.Both, side} {
		for i := range steps {
			scale *= steps[i].Factor(row, prediction)
		}
	}
	return min(scale, math.MaxFloat64)
}

// Quantile returns the value that a row's label stays at or below with some chance. The model must have Ranges.
func (h *Header) Quantile(row []float64, prediction, chance float64) float64 {
	r := h.Ranges
	place := max(0, min(RangeChances/2+math.Log(chance/(1-chance))/logOddsStep, RangeChances-1))
	i := min(int(place), RangeChances-2)
	low, high := float64(r.Errors[i]), float64(r.Errors[i+1])
	miss := min(high, low+(high-low)*(place-float64(i)))
	tested := prediction
	if f := h.Forecast; f != nil {
		tested = series.Pattern(row[f.Derivation.First:], prediction)
		miss *= row[f.Feature(series.ErrorSize)] * series.ErrorFactor(tested, f.IsProportional)
	}
	x := prediction + miss*r.Scale(row, tested, miss < 0)
	if r.IsNeverNegative {
		x = max(0, x)
	}
	return max(-math.MaxFloat64, min(x, math.MaxFloat64))
}

// CheckRanges says why a model has none, if so.
func (h *Header) CheckRanges() error {
	switch {
	case h.Ranges != nil:
		return nil
	case !h.IsRegression():
		return errors.New("the model predicts a class, and a range is for a number; use tree_proba")
	case h.IsImported():
		return errors.New("an imported model has no ranges, as they come from rows that training held out; train one with tree_train")
	}
	return errors.New(`the model has no ranges, as its training held out too few rows or none, or was by a release before 1.3. ` +
		`Train on 50 rows or more, without "alpha", "prune", or in boosting "trees"`)
}

// steps yields those that test a feature. The ranges may be nil.
func (r *Ranges) steps() iter.Seq[*RangeStep] {
	return func(yield func(*RangeStep) bool) {
		if r == nil {
			return
		}
		for _, steps := range [...][]RangeStep{r.Both, r.Below, r.Above} {
			for i := range steps {
				if steps[i].Feature != None && !yield(&steps[i]) {
					return
				}
			}
		}
	}
}

// Tested lists the feature of each step.
func (r *Ranges) Tested() (features []int) {
	for step := range r.steps() {
		features = append(features, step.Feature)
	}
	return features
}

func (w *writer) ranges(r *Ranges) {
	for _, miss := range r.Errors {
		w.single(miss)
	}
	w.number(r.Unit)
	w.flag(r.IsNeverNegative)
	for _, steps := range [...][]RangeStep{r.Both, r.Below, r.Above} {
		writeList(w, steps, func(s RangeStep) {
			w.count(s.Feature + 1)
			w.number(s.Limit)
			writeList(w, s.Codes, func(code int32) { w.count(int(code)) })
			w.single(s.Yes)
			w.single(s.No)
			w.single(s.Null)
		})
	}
}

func (r *reader) ranges(h *Header) *Ranges {
	ranges := &Ranges{}
	for range RangeChances {
		ranges.Errors = append(ranges.Errors, r.single())
	}
	ranges.Unit, ranges.IsNeverNegative = r.notNegative(), r.flag()
	r.require(h.IsRegression() && slices.IsSorted(ranges.Errors), "its ranges are impossible")
	for _, steps := range [...]*[]RangeStep{&ranges.Both, &ranges.Below, &ranges.Above} {
		*steps = list(r, 15, func() RangeStep {
			s := RangeStep{Feature: r.below(len(h.Features)+1) - 1, Limit: r.float()}
			s.Codes = list(r, 1, func() int32 { return int32(r.below(math.MaxInt32)) })
			s.Yes, s.No, s.Null = r.single(), r.single(), r.single()
			r.require(min(s.Yes, s.No, s.Null) > 0, "a factor of its ranges is not positive")
			return s
		})
	}
	return ranges
}
