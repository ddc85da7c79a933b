package boost

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomCounting is a table of codes, and every third row or so of it.
func randomCounting(random *rand.Rand, n, width int) (starts []uint32, codes []uint8, rows []int32, gradients []sums) {
	for feature := range width {
		starts = append(starts, uint32(256*feature))
	}
	for row := range n {
		for range width {
			codes = append(codes, uint8(random.Uint32()))
		}
		gradients = append(gradients, sums{int64(random.Uint64()), random.Uint64()})
		if random.IntN(3) == 0 {
			rows = append(rows, int32(row))
		}
	}
	return starts, codes, rows, gradients
}

func TestAssemblyCountsAsThePlainLoopDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	for width := 1; width <= 50; width++ {
		for _, n := range []int{1, 5, 40, 1000} {
			starts, codes, rows, gradients := randomCounting(random, n, width)
			got, want, first := make(histogram, 256*width), make(histogram, 256*width), width/3
			countBytes(got, starts[first:], codes[first:], width, rows, gradients)
			countPlainly(want, starts[first:], codes[first:], width, rows, gradients)
			if !slices.Equal(got, want) {
				t.Fatalf("they differ for %d rows of %d features", len(rows), width)
			}
			some := min(len(got), n+width, len(gradients))
			subtractCells(got[:some], gradients[:some])
			subtractPlainly(want[:some], gradients[:some])
			if !slices.Equal(got, want) {
				t.Fatalf("they differ after subtracting %d cells", some)
			}
		}
	}
}

func TestAGainBoundIsTheWorthOfTheBestCut(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	for trial := range 500 {
		c := &chooser{counter: &counter{table: &table{unitBits: 12}, gradientUnit: 0x1p-30, hessianUnit: 0x1p-20}, leastUnits: 1 + random.IntN(9)}
		bins, l2 := make([]sums, 2+trial%40), float64(trial%2)
		for i := range bins {
			if rows := uint64(random.IntN(4)); rows > 0 {
				bins[i] = sums{random.Int64N(1<<45) - 1<<44, (1+random.Uint64N(1<<45))<<12 | rows}
			}
			c.total.add(bins[i])
		}
		want, first := 0.0, bins[0]
		for _, bin := range bins[1:] {
			first.add(bin)
			worth := func(s sums) float64 { return c.gradient(s) * c.gradient(s) / (c.hessian(s) + l2) }
			if second := c.total.minus(first); min(c.unitsOf(first), c.unitsOf(second)) >= c.leastUnits {
				want = max(want, worth(first)+worth(second))
			}
		}
		if got := c.gainBoundOf(bins[0], bins[1:], l2); got < want || got > want*(1+2*roundingMargin) {
			t.Fatalf("%d bins bound %v; want %v", len(bins), got, want)
		}
	}
}

func BenchmarkCount(b *testing.B) {
	starts, codes, rows, gradients := randomCounting(rand.New(rand.NewPCG(0, 0)), 1_000_000, 20)
	h := make(histogram, 256*len(starts))
	b.Run("assembly", func(b *testing.B) {
		for b.Loop() {
			countBytes(h, starts, codes, len(starts), rows, gradients)
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			countPlainly(h, starts, codes, len(starts), rows, gradients)
		}
	})
}
