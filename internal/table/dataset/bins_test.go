package dataset

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNoBinOfSeveralValuesIsFarOverItsShare(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		var values []float64
		var counts []int
		total, bins := 0, 2+random.IntN(300)
		for i := range 1 + random.IntN(600) {
			count := []int{1, 1 + 98*(i%2), 1 + random.IntN(50), 1 + 5000*(random.IntN(40)/39)}[seed%4]
			values, counts, total = append(values, float64(i)), append(counts, count), total+count
		}
		tops := equalTops(values, counts, bins)
		if len(tops) >= bins || len(values) <= bins && len(tops) != len(values)-1 {
			t.Fatalf("seed %d: %d values gave %d of %d bins", seed, len(values), len(tops)+1, bins)
		}
		start := 0
		for _, top := range append(tops, float64(len(values))-0.5) {
			inBin, rows := counts[start:int(top)+1], 0
			for _, count := range inBin {
				rows += count
			}
			if others := rows - slices.Max(inBin); others*bins > 3*total {
				t.Fatalf("seed %d: one of %d bins has %d of %d rows beside its commonest value", seed, bins, others, total)
			}
			start = int(top) + 1
		}
	}
}
