package dataset

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// Bins sort one feature's values into Count bins, numbered in the order of the
// values. NULL has the number Count. A category is a bin of its own.
type Bins struct {
	Count     int
	Low, High []float64 // the least and the greatest number that the table has in each

	tops []float64                    // a number lies in the first bin whose top it does not exceed; the last has none
	cuts []atomic.Pointer[schema.Cut] // those that Cut has made
}

// Cut is the threshold after a bin, which is not the last.
func (b *Bins) Cut(column *schema.Feature, bin int) schema.Cut {
	if column.Cuts != nil {
		return schema.Cut{At: column.Cuts[bin]}
	}
	if b.cuts[bin].Load() == nil { // finding its digits is slow, and boosting asks often
		b.cuts[bin].Store(new(column.CutBetween(b.High[bin], b.Low[bin+1])))
	}
	return *b.cuts[bin].Load()
}

// Value stands for the values of a bin.
func (b *Bins) Value(bin int) float64 {
	switch {
	case bin == b.Count:
		return math.NaN()
	case b.Low == nil:
		return float64(bin)
	}
	return b.Low[bin]
}

// newBins cuts a number or a date into at most that many bins of about equal
// size. If it has no more values than that, each has a bin of its own. sample
// gives distinct values, ascending, and their counts.
func newBins(column *Column, most int, sample func() (values []float64, counts []int)) Bins {
	b := Bins{Count: len(column.Categories)}
	if column.Kind == schema.Categorical {
		return b
	}
	b.tops = column.Cuts
	if b.tops == nil {
		values, counts := sample()
		b.tops = equalTops(values, counts, most)
	}
	b.Count, b.cuts = len(b.tops)+1, make([]atomic.Pointer[schema.Cut], len(b.tops))
	b.Low, b.High = slices.Repeat([]float64{math.Inf(1)}, b.Count), slices.Repeat([]float64{math.Inf(-1)}, b.Count)
	return b
}

// stressEnds counts the least and the greatest values for more, so that their bins
// are narrower: a rare kind of row often lies at one end of a feature. Of 255 bins,
// the outermost then hold about 0.05% of the rows, and the middle ones 0.43%.
func stressEnds(counts []int) []int {
	const stress, resolution = 0.3, 1 << 30
	total := 0
	for _, count := range counts {
		total += count
	}
	stressed, rows, before := make([]int, len(counts)), 0, 0.0
	for i, count := range counts {
		rows += count
		share := float64(rows) / float64(total)
		upTo := (1-stress)*share + stress*(1+math.Sqrt(share)-math.Sqrt(1-share))/2
		stressed[i], before = max(1, int((upTo-before)*resolution)), upTo
	}
	return stressed
}

// equalTops ends each bin once it has its share of the rows that are left. A
// value that fills a bin by itself takes no share, and has a bin to itself unless
// the rows just below it are too few for one.
func equalTops(values []float64, counts []int, bins int) (tops []float64) {
	total := 0
	for _, count := range counts {
		total += count
	}
	isHeavy := func(i int) bool { return counts[i]*bins >= total }
	rowsLeft, binsLeft := total, bins
	for i := range counts {
		if isHeavy(i) {
			rowsLeft, binsLeft = rowsLeft-counts[i], binsLeft-1
		}
	}
	for i, filled := 0, 0; i < len(values)-1 && len(tops) < bins-1; i++ {
		share := rowsLeft / max(1, binsLeft)
		if !isHeavy(i) {
			filled += counts[i]
		}
		hasSpareBins := len(values)-1-i <= bins-1-len(tops)
		isFull := binsLeft > 1 && (filled >= share || isHeavy(i+1) && 2*filled >= share)
		if hasSpareBins || isHeavy(i) || isFull {
			tops = append(tops, info.Midpoint(values[i], values[i+1]))
			if !isHeavy(i) {
				binsLeft--
			}
			rowsLeft, filled = rowsLeft-filled, 0
		}
	}
	return tops
}
