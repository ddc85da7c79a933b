package metrics

import (
	"math"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
)

// A Cutoff flags the rows whose score is at or above its threshold.
type Cutoff struct {
	Threshold float64
	Flagged   Counts
}

// A Curve is a cut-off at each distinct score, the highest first.
type Curve []Cutoff

// All is the counts of all rows.
func (c Curve) All() Counts {
	if len(c) == 0 {
		return Counts{}
	}
	return c[len(c)-1].Flagged
}

// AUC is the chance that a positive row scores above a negative one, with a tie
// counting half. It is NaN unless there are both.
func (c Curve) AUC() float64 {
	all := c.All()
	if all.Positive <= 0 || all.Negative <= 0 {
		return math.NaN()
	}
	var area info.Sum
	var before Counts
	for _, cutoff := range c {
		now := cutoff.Flagged
		area.Add((now.Negative - before.Negative) / all.Negative * (now.Positive + before.Positive) / 2 / all.Positive)
		before = now
	}
	return max(0, min(1, area.Value()))
}

// Top is the rows in that share of the ranking. Of rows that tie, it takes a part.
func (c Curve) Top(share float64) Counts {
	wanted := share * c.All().Total()
	i := min(len(c)-1, sort.Search(len(c), func(i int) bool { return c[i].Flagged.Total() >= wanted }))
	before := c.before(i)
	tied := c[i].Flagged.Minus(before)
	part := (wanted - before.Total()) / max(tied.Total(), math.SmallestNonzeroFloat64)
	return before.plus(Counts{part * tied.Positive, part * tied.Negative})
}

// before is the rows that score above cut-off i.
func (c Curve) before(i int) Counts {
	if i == 0 {
		return Counts{}
	}
	return c[i-1].Flagged
}

// A Band is rows with like probabilities.
type Band struct {
	Counts
	Probability float64 // their mean
}

// Calibration parts the rows into about n bands, never parting a tie. They have equal numbers of rows,
// but a band also ends once it expects its share of the positives, so that a few risky rows stand apart.
func (c Curve) Calibration(n int) (bands []Band) {
	var band Band
	expected := 0.0
	for i, cutoff := range c {
		expected += cutoff.Threshold * cutoff.Flagged.Minus(c.before(i)).Total()
	}
	const fewPositives = 5 // of which a rate would be mostly luck
	size, positives := c.All().Total()/float64(n), max(fewPositives, expected/float64(n))
	for i, cutoff := range c {
		tied := cutoff.Flagged.Minus(c.before(i))
		band.Counts, band.Probability = band.plus(tied), band.Probability+cutoff.Threshold*tied.Total()
		if band.Total() >= size || band.Probability >= positives || i == len(c)-1 && band.Total() > 0 {
			band.Probability /= band.Total()
			bands, band = append(bands, band), Band{}
		}
	}
	return bands
}

// Thinned keeps about n evenly spaced cut-offs, and every one that is the cheapest
// at some costs: those on the convex hull of the ROC curve.
func (c Curve) Thinned(n int) (kept Curve) {
	if len(c) <= n {
		return c
	}
	var hull []int
	for i := range c {
		for ; len(hull) > 0; hull = hull[:len(hull)-1] {
			var from Counts
			if len(hull) > 1 {
				from = c[hull[len(hull)-2]].Flagged
			}
			last, next := c[hull[len(hull)-1]].Flagged.Minus(from), c[i].Flagged.Minus(from)
			if last.Rate() > next.Rate() {
				break
			}
		}
		hull = append(hull, i)
	}
	step, passed := c.All().Total()/float64(n), 0.0
	for i, cutoff := range c {
		if _, isOnHull := slices.BinarySearch(hull, i); isOnHull || cutoff.Flagged.Total() >= passed+step {
			kept, passed = append(kept, cutoff), cutoff.Flagged.Total()
		}
	}
	return kept
}

// AveragePrecision is the mean, over the positive rows, of the precision at each one's score. It is NaN without any.
func (c Curve) AveragePrecision() float64 {
	var sum info.Sum
	for i, cutoff := range c {
		if found := cutoff.Flagged.Positive - c.before(i).Positive; found > 0 {
			sum.Add(found * cutoff.Flagged.Rate())
		}
	}
	return min(1, sum.Value()/c.All().Positive)
}
