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
	for width := 1; width <= 21; width++ {
		for _, n := range []int{0, 1, 5, 40, 1000} {
			starts, codes, rows, gradients := randomCounting(random, n, width)
			got, want := make(histogram, 256*width), make(histogram, 256*width)
			countBytes(got, starts, codes, rows, gradients)
			countPlainly(want, starts, codes, rows, gradients)
			if !slices.Equal(got, want) {
				t.Fatalf("they differ for %d rows of %d features", len(rows), width)
			}
			var words []uint64
			for _, s := range gradients {
				words = append(words, s.hessianAndCount)
			}
			gotWords, wantWords := make([]narrowBins, width), make([]narrowBins, width)
			countWords(gotWords, codes, rows, words)
			countWordsPlainly(wantWords, codes, rows, words)
			if !slices.Equal(gotWords, wantWords) {
				t.Fatalf("the words differ for %d rows of %d features", len(rows), width)
			}
		}
	}
}

func TestABlockOfExtremeRowsFitsOneWord(t *testing.T) {
	c, rows := &counter{table: &table{unitBits: 20}}, make([]int32, blockRows)
	for exact, want := range map[derivatives][2]int64{
		{1, 0.25}: {32768, 4096}, {-1, 0.25}: {-32768, 4096}, {-0.3, 0.21}: {-9830, 3441}, {1e-9, 1e-9}: {0, 1},
	} {
		got := c.roundNarrowly(rows, slices.Repeat([]derivatives{exact}, blockRows), make([]uint64, 1))
		if got != (sums{want[0] * blockRows, uint64(want[1])*blockRows<<20 | blockRows}) {
			t.Errorf("%v sums to %v", exact, got)
		}
	}
}

func BenchmarkCount(b *testing.B) {
	starts, codes, rows, gradients := randomCounting(rand.New(rand.NewPCG(0, 0)), 1_000_000, 20)
	h := make(histogram, 256*len(starts))
	b.Run("assembly", func(b *testing.B) {
		for b.Loop() {
			countBytes(h, starts, codes, rows, gradients)
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			countPlainly(h, starts, codes, rows, gradients)
		}
	})
}
