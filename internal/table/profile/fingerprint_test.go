package profile

import (
	"math"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
)

func TestMixInHashesAsHashOfDoes(t *testing.T) {
	for _, f := range []Fingerprint{{}, {IsExact: true}} {
		for _, edge := range []float64{0, 1e-40, leastFloat, 0.1, floatsEnd, floatsEnd + 1, digitsEnd, math.MaxFloat32, math.Inf(1), math.NaN()} {
			for _, x := range []float64{edge, -edge, math.Nextafter(edge, 0), math.Nextafter(edge, math.Inf(1))} {
				hashes := []uint64{7}
				if f.MixIn(hashes, []float64{x}); hashes[0] != ints.Mix(7, f.HashOf(x)) {
					t.Errorf("%v has another hash, with IsExact %v", x, f.IsExact)
				}
			}
		}
	}
}
