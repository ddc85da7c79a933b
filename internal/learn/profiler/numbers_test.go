package profiler

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// The reference writes each number out as often as its row repeats, sorts them and counts along.
func TestCutPointsOfASample(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	awkward := []float64{math.NaN(), math.Inf(-1), math.Inf(1), 0, 1, 1e300, -1e-300}
	for _, rows := range []int{1, 2, 7, 50, 3000} {
		var cells spill.Numbers
		cells.Append(0.5) // so that some number is known
		sample, repeated := []pick{{row: 0, times: 1}}, []float64{0.5}
		for row := 1; row < rows; row++ {
			x, times := random.NormFloat64(), random.IntN(4)
			if random.IntN(3) == 0 {
				x = awkward[random.IntN(len(awkward))]
			}
			cells.Append(x)
			if times > 0 {
				sample = append(sample, pick{row: row, times: times})
			}
			if !math.IsNaN(x) {
				repeated = append(repeated, slices.Repeat([]float64{x}, times)...)
			}
		}
		slices.Sort(repeated)
		for _, parts := range []int{2, 4, 10} {
			var want []float64
			for part := 1; part < parts; part++ {
				want = append(want, repeated[(part*len(repeated)-1)/parts])
			}
			if got := cutPoints(valuesAt(sample, &cells), parts); !slices.Equal(got, want) {
				t.Errorf("%d rows in %d parts: got %v, want %v", rows, parts, got, want)
			}
		}
	}
}

func TestQuantilesAreExactWhateverTheSample(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sampled := range []int{0, 1, 30, 800} {
		var cells spill.Numbers
		var sorted []float64
		var sample []pick
		for row := range 1000 {
			x := []float64{random.NormFloat64(), 0.5, float64(random.IntN(5)), math.NaN(), math.Inf(1)}[row%5]
			if cells.Append(x); !math.IsNaN(x) {
				sorted = append(sorted, x)
			}
			if row < sampled {
				sample = append(sample, pick{row: row, times: 1})
			}
		}
		slices.Sort(sorted)
		var want []float64
		for part := 1; part <= 16; part++ {
			want = append(want, sorted[part*len(sorted)/16-1])
		}
		if got := quantilesOf(&cells, valuesAt(sample, &cells), 16); !slices.Equal(got, want) {
			t.Errorf("with %d rows sampled: got %v, want %v", sampled, got, want)
		}
	}
}
