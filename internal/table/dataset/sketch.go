package dataset

import (
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// FromValues cuts a column whose rows are elsewhere. Its cells are some of its
// values, each of which stands for that many rows. The tops are the very
// thresholds that a tree will have, so that rows with other values keep their side.
func FromValues(column *Column, rows []int, most int) Bins {
	counts := map[float64]int{}
	for i, n := range rows {
		if x := column.Values.At(i); x == x {
			counts[x] += n
		}
	}
	values := slices.Sorted(maps.Keys(counts))
	b := newBins(column, most, func() (_ []float64, sizes []int) {
		for _, x := range values {
			sizes = append(sizes, counts[x])
		}
		return values, sizes
	})
	if column.Kind == schema.Categorical {
		return b
	}
	if column.Cuts != nil { // any interval may have rows
		values = append(slices.Clone(column.Cuts), math.MaxFloat64)
	}
	for _, x := range values {
		bin := b.Of(x)
		b.Low[bin], b.High[bin] = min(b.Low[bin], x), max(b.High[bin], x)
	}
	for i := 0; column.Cuts == nil && i < len(b.tops); i++ {
		b.tops[i] = column.Threshold(b.High[i], b.Low[i+1])
	}
	return b
}

// Tops are the greatest value of each bin of a number or a date, but for the last.
func (b *Bins) Tops() []float64 { return b.tops }

// Of is the bin of an encoded value.
func (b *Bins) Of(x float64) int {
	switch {
	case x != x:
		return b.Count
	case b.Low == nil:
		return int(x)
	}
	bin, _ := slices.BinarySearch(b.tops, x)
	return bin
}
