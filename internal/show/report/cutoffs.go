package report

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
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
	all, own := curve.All(), j.leafChances()
	if len(j.asItIs) > 0 {
		curve = j.atOwnChances(curve)
	}
	for _, c := range slices.Backward(curve.Thinned(mostCutoffs)) {
		passed, chance := all.Minus(c.Flagged), atLeast(c, curve)
		if own != nil {
			chance = own.spell(c.Threshold)
		}
		cutoffs = append(cutoffs, cutoff{chance, c.Flagged.Positive, c.Flagged.Negative, max(0, passed.Positive), max(0, passed.Negative)})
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

// atLeast is a threshold in the digits that it takes to flag at most a thousandth more rows.
func atLeast(c metrics.Cutoff, curve metrics.Curve) string {
	tooLow := 0.0
	if i := sort.Search(len(curve), func(i int) bool { return curve[i].Flagged.Total() > 1.001*c.Flagged.Total() }); i < len(curve) {
		tooLow = curve[i].Threshold
	}
	return roundDown(c.Threshold, tooLow)
}

// roundDown is a chance in percent that stays above a lower one. As a cut-off it still flags the rows that have the chance.
func roundDown(chance, lower float64) string {
	if chance <= 0 {
		return "0%"
	}
	const mostDigits = 12
	for digits := 3; ; digits++ {
		unit := math.Pow(10, math.Floor(math.Log10(100*chance))+float64(1-digits))
		if percent := value.Round(math.Floor(100*chance/unit+1e-9)*unit, digits); percent > 100*lower || digits == mostDigits {
			return value.FormatNumber(percent) + "%"
		}
	}
}

// chances are those of a single tree's leaves, ascending. Leaves and cut-offs are both spelled
// by them, so a cut-off flags just the leaves that are shown at or above it.
type chances []float64

// leafChances is nil for an ensemble, and unless a class is followed.
func (j *judgement) leafChances() (c chances) {
	for i := 0; j.Model.IsSingle() && j.class != model.None && i < len(j.Model.Trees[0]); i++ {
		if n := &j.Model.Trees[0][i]; n.IsLeaf() {
			c = append(c, n.Share(j.class))
		}
	}
	slices.Sort(c)
	return c
}

func (c chances) spell(chance float64) string {
	if i, _ := slices.BinarySearch(c, chance*(1-info.Tie)); i > 0 {
		return roundDown(chance, c[i-1])
	}
	return roundDown(chance, 0)
}
