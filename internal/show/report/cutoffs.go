package report

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A cutoff is also read by the script.
type cutoff struct {
	Chance  string  `json:"chance"`
	Caught  float64 `json:"caught"`
	Alarms  float64 `json:"alarms"`
	Missed  float64 `json:"missed"`
	Cleared float64 `json:"cleared"`
}

// A choice is the cheapest cut-off at some costs.
type choice struct{ Cost, Chance, Flagged, Caught, Right string }

const mostCutoffs = 200

func (j *judgement) cutoffs(curve metrics.Curve) (cutoffs []cutoff) {
	all := curve.All()
	if len(j.asItIs) > 0 {
		curve = j.atOwnChances(curve)
	}
	for _, c := range slices.Backward(curve.Thinned(mostCutoffs)) {
		passed := all.Minus(c.Flagged)
		cutoffs = append(cutoffs, cutoff{atLeast(c, curve), c.Flagged.Positive, c.Flagged.Negative, max(0, passed.Positive), max(0, passed.Negative)})
	}
	return append(cutoffs, cutoff{Chance: "flag none", Missed: all.Positive, Cleared: all.Negative})
}

// atOwnChances moves the folds' curve to the few chances that the shown tree gives.
// The folds' trees give others, and a cut-off between those would flag other rows here.
// Each flags its true share of the rows, and catches what that share did in the folds.
func (j *judgement) atOwnChances(folds metrics.Curve) metrics.Curve {
	curve := slices.Clone(j.asItIs)
	for i, c := range curve {
		top := folds.Top(c.Flagged.Total() / j.asItIs.All().Total())
		if !j.isWeighted {
			top = metrics.Counts{Positive: math.Round(top.Positive), Negative: math.Round(top.Total()) - math.Round(top.Positive)}
		}
		curve[i].Flagged = top
	}
	return curve
}

func choices(cutoffs []cutoff, all metrics.Counts) (choices []choice) {
	for _, cost := range []float64{1, 2, 5, 10, 20} {
		c := slices.MinFunc(cutoffs, func(a, b cutoff) int { return cmp.Compare(cost*a.Missed+a.Alarms, cost*b.Missed+b.Alarms) })
		flagged, right := c.Caught+c.Alarms, "–"
		if flagged > 0 {
			right = show.FinePercent(c.Caught / flagged)
		}
		choices = append(choices, choice{show.Plural(int(cost), "false alarm", "false alarms"), c.Chance, show.FinePercent(flagged / all.Total()), show.FinePercent(c.Caught / all.Positive), right})
	}
	return choices
}

// atLeast rounds a threshold down, so that the rows at it are still flagged. It
// keeps the digits that it takes to flag at most a thousandth more of them.
func atLeast(c metrics.Cutoff, curve metrics.Curve) string {
	if c.Threshold <= 0 {
		return "0%"
	}
	tooLow := 0.0
	if i := sort.Search(len(curve), func(i int) bool { return curve[i].Flagged.Total() > 1.001*c.Flagged.Total() }); i < len(curve) {
		tooLow = 100 * curve[i].Threshold
	}
	const mostDigits = 12
	for digits := 3; ; digits++ {
		unit := math.Pow(10, math.Floor(math.Log10(100*c.Threshold))+float64(1-digits))
		if percent := value.Round(math.Floor(100*c.Threshold/unit+1e-9)*unit, digits); percent > tooLow || digits == mostDigits {
			return value.FormatNumber(percent) + "%"
		}
	}
}
