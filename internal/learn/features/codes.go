package features

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Stores may be numbered 1 to 45. A threshold can only part them into low and high numbers, which says nothing
// if each store's label is as far from the next number's as from any other's. Such numbers are read as categories.

// readAsCodesIfUnlike makes categories of such a column. In an ensemble, one with more values than bins stays numeric, and gets statistics instead.
func (t *Table) readAsCodesIfUnlike(column *dataset.Column, facts *dataset.Facts, s Settings) error {
	const mostInATree, mostInAnEnsemble, rowsPerCode = 1000, options.UsualBins - 1, 5
	most := mostInATree
	if s.WantsStatistics {
		most = mostInAnEnsemble
	}
	if column.Traits.Has(schema.ZeroOne) {
		return nil
	}
	levels := t.levelsBy(&column.Values, facts, min(most, t.Len()/rowsPerCode), func(x float64) (int64, bool) {
		return int64(x), x == math.Trunc(x) && math.Abs(x) < 1<<53
	})
	if len(levels) < 3 || !areNeighboursUnlike(levels, t.rowsPerGroup()) {
		return nil
	}
	column.Kind, column.Traits = schema.Categorical, column.Traits|schema.Numbered
	codes := map[float64]float64{}
	for code, l := range levels {
		column.Categories, codes[float64(l.key)] = append(column.Categories, value.Int(l.key)), float64(code)
	}
	column.Prepare()
	column.Values.Update(func(_ int, cells []float64) {
		for i, x := range cells {
			if !math.IsNaN(x) {
				cells[i] = codes[x]
			}
		}
	})
	return t.Space.Memory.Reserve(int64(column.Bytes()))
}

// rowsPerGroup is about how many rows share a value of "group", and so may share their luck.
func (t *Table) rowsPerGroup() float64 {
	if t.options.Group == "" || t.options.Time != "" {
		return 1
	}
	oneIn, groups := uint64(1+t.Len()>>14), map[float64]bool{}
	for _, tags := range t.Tags[dataset.Group].All() {
		for _, tag := range tags {
			if ints.Mix(0, math.Float64bits(tag))%oneIn == 0 {
				groups[tag] = true
			}
		}
	}
	return float64(t.Len()) / float64(oneIn*uint64(max(1, len(groups))))
}

// areNeighboursUnlike is von Neumann's ratio: the squared step between neighbouring levels, over that between any two.
// Both are net of luck. It is about 1 for codes, and for a quantity it falls towards 0 as the levels get more.
func areNeighboursUnlike(levels []*level, rowsPerGroup float64) bool {
	m, within := float64(len(levels)), varianceWithin(levels)
	luckOf := func(l *level) float64 { // the variance of its mean, which its own outliers raise
		return rowsPerGroup * max(within, l.squares/l.rows, 1e-20) / l.rows
	}
	all := overall(levels)
	var rare, spread, spreadRows, steps, stepRows float64
	var surprises []float64 // of each step, as a χ² of one degree
	for i, l := range levels {
		others := 1 - l.rows/all.rows
		spread, spreadRows = spread+l.rows*(l.distance(all)-others*luckOf(l)), spreadRows+l.rows*others
		if l.rows <= 1 {
			rare += l.rows
		}
		if i > 0 {
			last := levels[i-1]
			rows, luck := 1/(1/l.rows+1/last.rows), luckOf(l)+luckOf(last)
			steps, stepRows = steps+rows*(l.distance(last)-luck), stepRows+rows
			surprises = append(surprises, l.distance(last)/luck)
		}
	}
	// Among many numbers, one that stands out is cut off by two thresholds, and leaves the others their order.
	const fewLevels, deviations, mostRare = 8, 5, 0.02
	if slices.Sort(surprises); m > fewLevels {
		surprises = surprises[:len(surprises)-2]
	}
	freedom := float64(len(surprises))
	isBeyondLuck := info.Total(surprises) > freedom+deviations*math.Sqrt(3*freedom)+2*deviations
	return isBeyondLuck && rare <= mostRare*all.rows && steps/stepRows > (0.6+0.5/m)*2*spread/spreadRows
}
