package dataset

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomHalving is two features' codes, a split of the second, and about one row in every few.
func randomHalving(t testing.TB, n, bins, every int) (c Codes, s Split, rows []int32) {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	c, s = Codes{Width: 1, Features: 2}, Split{Feature: 1}
	for range bins {
		s.Branches = append(s.Branches, random.Uint32N(2))
	}
	for row := range n {
		c.byRow = append(c.byRow, 0, uint8(random.IntN(bins)))
		if random.IntN(every) == 0 {
			rows = append(rows, int32(row))
		}
	}
	var err error
	if c.byFeature, err = c.transposed(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	return c, s, rows
}

func TestHalveIsAStableSortByBranch(t *testing.T) {
	for _, n := range []int{1, 9, 256, 263, 5000} {
		for _, bins := range []int{1, 2, 33, 256} {
			c, s, rows := randomHalving(t, n, bins, 1+n/1000)
			branch := func(row int32) int { return int(s.Branches[c.byRow[2*row+1]]) }
			want := slices.SortedStableFunc(slices.Values(rows), func(a, b int32) int { return branch(a) - branch(b) })
			inFront := c.halve(s, rows, make([]int32, len(rows)))
			if !slices.Equal(rows, want) || inFront > 0 && branch(rows[inFront-1]) != 0 || inFront < len(rows) && branch(rows[inFront]) != 1 {
				t.Errorf("%d rows of %d bins are halved wrongly, with %d in front", n, bins, inFront)
			}
		}
	}
}

func BenchmarkHalve(b *testing.B) {
	for _, every := range []int{1, 16} {
		c, s, rows := randomHalving(b, 250_000, 256, every)
		own, spare := slices.Clone(rows), slices.Clone(rows)
		b.Run(fmt.Sprint("every ", every), func(b *testing.B) {
			for b.Loop() {
				c.halve(s, own[:copy(own, rows)], spare)
			}
		})
	}
}
