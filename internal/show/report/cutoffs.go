package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A cutoff is also read by the script. Any percentage above Below and up to Lowest flags the same rows.
type cutoff struct {
	Chance string  `json:"chance"` // the roundest of those
	Below  float64 `json:"below"`  // the highest chance that it passes, or −1
	Lowest float64 `json:"lowest"` // that it flags, or 2
	Caught float64 `json:"caught"`
	Alarms float64 `json:"alarms"`
	Missed float64 `json:"missed"`
}

// A choice is the cheapest cut-off at some costs.
type choice struct{ Cost, Chance, Flagged, Caught, Right string }

// A longer curve than mostCutoffs is thinned to evenSteps, and to the cut-off of each tenth of a percent.
const mostCutoffs, evenSteps = 2000, 200

func (j *judgement) cutoffs(curve metrics.Curve) (cutoffs []cutoff) {
	all := curve.All()
	if len(j.asItIs) > 0 {
		curve = j.atOwnChances(curve)
	}
	isKept, below := map[float64]bool{}, -1.0
	for _, c := range curve.Thinned(evenSteps) {
		isKept[c.Threshold] = true
	}
	for _, c := range slices.Backward(curve) {
		if len(curve) <= mostCutoffs || isKept[c.Threshold] || math.Floor(1000*below-info.Tie) < math.Floor(1000*c.Threshold+info.Tie) {
			cutoffs = append(cutoffs, cutoff{roundest(below, c.Threshold), below, c.Threshold, c.Flagged.Positive, c.Flagged.Negative, max(0, all.Positive-c.Flagged.Positive)})
		}
		below = c.Threshold
	}
	return append(cutoffs, cutoff{Chance: "flag none", Below: below, Lowest: 2, Missed: all.Positive})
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
			right = percent(c.Caught / flagged)
		}
		choices = append(choices, choice{show.Plural(int(cost), "false alarm", "false alarms"), c.Chance, percent(flagged / all.Total()), percent(c.Caught / all.Positive), right})
	}
	return choices
}

// roundest is the percentage of fewest digits that lies above one chance, and not above another.
func roundest(below, chance float64) string {
	if below < 0 {
		return "0%"
	}
	const mostDigits = 15
	for digits := 1; ; digits++ {
		unit := math.Pow(10, math.Floor(math.Log10(100*chance))+float64(1-digits))
		if percent := value.Round(math.Floor(100*chance/unit)*unit, digits); percent/100 > below*(1+info.Tie) && percent/100 <= chance || digits == mostDigits {
			return value.FormatNumber(percent) + "%"
		}
	}
}
