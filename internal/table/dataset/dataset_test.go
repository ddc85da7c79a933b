package dataset_test

import (
	"math"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
)

func read(t *testing.T, space *spill.Space, source stream.Source, choices ingest.Choices) *dataset.Columns {
	choices.Label, choices.Task = "y", schema.Regression
	return tabletest.Must(ingest.Read(t.Context(), space.Sub(2), source, choices)).Columns
}

func TestFineEndsAreNarrowerThanEqualBins(t *testing.T) {
	const rows = 30_000
	lastBinRows := func(fineEnds bool) float64 {
		space := tabletest.Space(t)
		columns := read(t, space, tabletest.Numbers("y x", rows, func(i int) []float64 { return []float64{0, float64(i)} }), ingest.Choices{})
		bins := tabletest.Must(dataset.Bin(t.Context(), space, columns, dataset.Cutting{Most: 255, FineEnds: fineEnds}, dataset.AsRead)).Bins[0]
		return rows - bins.Low[bins.Count-1]
	}
	if equal, fine := lastBinRows(false), lastBinRows(true); math.Abs(equal-rows/255) > 2 || fine > equal/5 {
		t.Errorf("the last bin has %v rows, and with fine ends %v", equal, fine)
	}
}

func TestADrawnRowWeighsAsOftenAsItIsDrawn(t *testing.T) {
	tabletest.InEachPlace(t, func(t *testing.T, space *spill.Space) {
		const rows = 40_000
		source := tabletest.Numbers("y x w", rows, func(i int) []float64 { return []float64{float64(i), float64(i % 9), float64(1 + i%2)} })
		all := tabletest.Must(dataset.Bin(t.Context(), space, read(t, space, source, ingest.Choices{Weight: "w"}), dataset.Cutting{Most: 16}, dataset.AsRead))
		drawn := tabletest.Must(all.Draw(t.Context(), space, func(first int, times []uint8) {
			for i := range times {
				times[i] = uint8((first + i) % 4)
			}
		}))
		if drawn.Len() != rows*3/4 {
			t.Errorf("%d rows were drawn", drawn.Len())
		}
		x := make([]float64, 1)
		for batch := range drawn.Batches(t.Context(), dataset.WholeRows) {
			_, size := batch.Span()
			for i := range size {
				batch.Values(i, x)
				o := batch.Outcome(i)
				if row := int(o.Actual); x[0] != float64(row%9) || o.Weight != float64(row%4*(1+row%2)) {
					t.Fatalf("row %d has the value %v and the weight %v", row, x[0], o.Weight)
				}
			}
		}
	})
}
