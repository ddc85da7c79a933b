package exact

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/radix"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

func column(n int, value func() float64) (*dataset.Column, []int32) {
	c, rows := &dataset.Column{}, make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
		c.Values.Append(value())
	}
	return c, rows
}

func TestSortRanksByValueAndKeepsTheOrderOfTies(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	for name, value := range map[string]func() float64{
		"normal":   random.NormFloat64,
		"integers": func() float64 { return float64(random.IntN(50) - 25) },
		"neighbours": func() float64 {
			return math.Float64frombits(math.Float64bits(float64(1+random.IntN(2)*999)) + random.Uint64N(300))
		},
		"extremes": func() float64 {
			return []float64{-math.MaxFloat64, -5e-324, 0, 5e-324, 1 << 40, math.NaN()}[random.IntN(6)]
		},
		"NULL": math.NaN,
	} {
		for _, n := range []int{1, 39, 41, 20_000} {
			c, rows := column(n, value)
			list := SortColumn(c, rows)
			order := func(a, b int32) int { return cmp.Compare(-c.Values.At(int(b)), -c.Values.At(int(a))) } // NaN last
			slices.SortStableFunc(rows, order)
			for i, e := range list {
				if e.Row != uint32(rows[i]) || i > 0 && cmp.Compare(list[i-1].Rank, e.Rank) != order(rows[i-1], rows[i]) {
					t.Fatalf("%s, %d rows: entry %d is %v", name, n, i, e)
				}
			}
		}
	}
}

func BenchmarkSort(b *testing.B) {
	c, rows := column(1<<20, rand.New(rand.NewPCG(0, 0)).NormFloat64)
	b.Run("radix", func(b *testing.B) {
		for s := new(radix.Sorter); b.Loop(); {
			sortColumn(s, c, rows)
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			slices.SortFunc(slices.Clone(rows), func(i, j int32) int { return cmp.Compare(c.Values.At(int(i)), c.Values.At(int(j))) })
		}
	})
}

func BenchmarkPartition(b *testing.B) {
	const n = 1 << 16
	random := rand.New(rand.NewPCG(0, 0))
	entries, spare, place := make([]split.Entry, n), make([]split.Entry, n), make([]uint32, n)
	for i, row := range random.Perm(n) {
		entries[i].Row, place[i] = uint32(i), uint32(row)|random.Uint32()&goesRight
	}
	b.Run("without jumps", func(b *testing.B) {
		for b.Loop() {
			partitionInTwo(entries, spare, place)
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			left, right := entries[:0], spare[:0]
			for _, e := range entries {
				if to := place[e.Row]; to < goesRight {
					left = append(left, split.Entry{Row: to, Rank: e.Rank})
				} else {
					right = append(right, split.Entry{Row: to - goesRight, Rank: e.Rank})
				}
			}
			copy(entries[len(left):], right)
		}
	})
}
