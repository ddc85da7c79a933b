package exact

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/radix"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// SortColumn lists rows by their values in one column.
func SortColumn(column *dataset.Column, rows []int32) []split.Entry {
	return sortColumn(new(radix.Sorter), column, rows)
}

func sortColumn(s *radix.Sorter, column *dataset.Column, rows []int32) []split.Entry {
	list := make([]split.Entry, len(rows))
	s.Keys = slices.Grow(s.Keys[:0], len(rows))[:len(rows)]
	keys, present, nulls, whole := s.Keys, 0, 0, true
	for i, row := range rows {
		keys[i] = math.Float64bits(column.Values.At(int(row)))
	}
	for i, key := range keys {
		x := math.Float64frombits(key)
		if x != x {
			nulls++
			list[len(list)-nulls] = split.Entry{Row: uint32(i), Rank: split.NullRank}
			continue
		}
		if column.Cuts != nil {
			interval, _ := slices.BinarySearch(column.Cuts, x)
			x = float64(interval)
			keys[i] = math.Float64bits(x)
		}
		whole = whole && x == float64(int32(x))
		list[present] = split.Entry{Row: uint32(i), Rank: uint32(int32(x))} // a category is its own rank
		present++
	}
	slices.Reverse(list[present:])
	if column.Kind == schema.Categorical {
		s.SortByRank(list[:present], bits.Len(uint(len(column.Categories))))
		return list
	}
	for i, key := range keys {
		keys[i] = orderedKey(key, whole)
	}
	s.SortAndRank(list[:present])
	return list
}

// orderedKey turns a float's bits into an integer with the same order. Small
// whole numbers keep their few bits and need fewer passes.
func orderedKey(floatBits uint64, whole bool) uint64 {
	if whole {
		return uint64(int64(math.Float64frombits(floatBits)) - math.MinInt32)
	}
	return ints.OrderedBits(math.Float64frombits(floatBits))
}
