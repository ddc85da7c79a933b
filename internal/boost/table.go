package boost

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A Table is rows as boosting reads them. Boosters may share one.
type Table struct {
	*data.Table
	bins     []binned.Bins
	starts   []uint32 // of each feature's cells in a histogram
	cells    int
	codes    codes
	isNarrow bool // see narrow.go

	labels   []float64 // divided by the scale; nil for classes
	weights  []float64 // that the loss gives each row; nil for 1
	heaviest float64
	places   []int32 // of each row in an order that content decides, for drawing samples

	// A row's support is a whole number of units, so that it can be summed with its gradient.
	units       []uint32 // nil for 1
	unitSupport float64
	rowSupport  float64 // that counts as one row
	unitBits    int     // that the sum of all units takes
}

// NewTable bins a table. Its rows are listed in an order that their content decides.
func NewTable(ctx context.Context, table *data.Table, rows []int32, bins []binned.Bins, s *grow.Settings) (t *Table, err error) {
	t = &Table{Table: table, bins: bins, heaviest: 1, places: make([]int32, len(rows))}
	for i := range bins {
		t.starts, t.cells = append(t.starts, uint32(t.cells)), t.cells+bins[i].Count+1
	}
	for place, row := range rows {
		t.places[row] = int32(place)
	}
	for row := 0; table.Classes == nil && row < table.Len(); row++ {
		t.labels = append(slices.Grow(t.labels, table.Len()-row), table.Label.Values.At(row)/s.Scale)
	}
	t.weigh(rows, s.Weighing)
	if binned.MostBins(bins) <= math.MaxUint8 {
		t.codes, err = newCodes[uint8](ctx, t, s.Limits.Threads)
	} else {
		t.codes, err = newCodes[uint16](ctx, t, s.Limits.Threads)
	}
	t.isNarrow = err == nil && t.canBeNarrow(rows)
	return t, err
}

func (t *Table) weigh(rows []int32, weighing model.Weighing) {
	rowBits := bits.Len(uint(len(rows)))
	t.unitSupport, t.rowSupport, t.unitBits = 1, weighing.Unit, rowBits
	if t.Weights == nil && weighing.ClassWeights == nil {
		return
	}
	t.weights = make([]float64, len(rows))
	total := 0.0
	for _, row := range rows {
		total += t.Weight(int(row))
		t.weights[row] = t.Weight(int(row)) / weighing.Unit
		if weighing.ClassWeights != nil {
			t.weights[row] *= weighing.ClassWeights[t.Classes[row]]
		}
	}
	t.heaviest = slices.Max(t.weights)
	if t.Weights == nil {
		return
	}
	// The units share 64 bits with the second derivatives, which keep 18 or more
	// for each row where they can. A unit is a power of two, so counts stay exact.
	t.unitBits = min(32, max(rowBits+2, min(rowBits+20, 46-rowBits)))
	_, exponent := math.Frexp(total)
	t.unitSupport, t.units = math.Ldexp(1, exponent-t.unitBits+1), make([]uint32, len(rows))
	for row, weight := range t.Weights {
		t.units[row] = max(1, uint32(math.Round(weight/t.unitSupport)))
	}
}

func (t *Table) weight(row int32) float64 {
	if t.weights == nil {
		return 1
	}
	return t.weights[row]
}

// codes are the bin of every cell, in the width that they need.
type codes interface {
	// count adds each row's gradient to its bin of every feature.
	count(h histogram, rows []int32, gradients []sums)
	// divide moves the rows whose bin of a feature has the branch 1 behind the
	// others, keeps the order of both, and says how many are in front.
	divide(rows, spare []int32, feature int, branches []uint8) int
}

// A matrix has the codes twice: by row for counting, and by feature for dividing.
type matrix[C binned.Code] struct {
	byRow     []C
	byFeature [][]C
	starts    []uint32
}

func newCodes[C binned.Code](ctx context.Context, t *Table, threads int) (codes, error) {
	rows, err := binned.NewMatrix[C](ctx, t.Features, t.bins, threads)
	if err != nil {
		return nil, err
	}
	m, n, width := &matrix[C]{byRow: rows.Codes, starts: t.starts}, t.Len(), len(t.bins)
	m.byFeature = slices.Collect(slices.Chunk(make([]C, n*width), n))
	const block = 1 << 10
	return m, work.Each(ctx, grow.ThreadsFor(n*width, threads), (n+block-1)/block, func(_, b int) error {
		for feature, column := range m.byFeature {
			for row := b * block; row < min(n, (b+1)*block); row++ {
				column[row] = m.byRow[row*width+feature]
			}
		}
		return nil
	})
}

func (m *matrix[C]) count(h histogram, rows []int32, gradients []sums) {
	if narrow, ok := any(m.byRow).([]uint8); ok {
		countBytes(h, m.starts, narrow, rows, gradients)
	} else {
		countPlainly(h, m.starts, m.byRow, rows, gradients)
	}
}

// countPlainly is the innermost loop of boosting.
func countPlainly[C binned.Code](h histogram, starts []uint32, codes []C, rows []int32, gradients []sums) {
	for _, row := range rows {
		gradient := gradients[row]
		for feature, bin := range codes[int(row)*len(starts):][:len(starts)] {
			h[starts[feature]+uint32(bin)].add(gradient)
		}
	}
}

// divide writes each row to both sides and advances only one, as a jump would
// be mispredicted half the time.
func (m *matrix[C]) divide(rows, spare []int32, feature int, branches []uint8) int {
	column, behind := m.byFeature[feature], 0
	spare = spare[:len(rows)]
	for i, row := range rows {
		rows[i-behind], spare[behind] = row, row
		behind += int(branches[column[row]])
	}
	copy(rows[len(rows)-behind:], spare)
	return len(rows) - behind
}
