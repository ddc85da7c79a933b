package boost

import (
	"context"
	"iter"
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
	rows     int
	file     *binned.File // if set, the rows are there, and only a window has the slices below
	bins     []binned.Bins
	starts   []uint32 // of each feature's cells in a histogram
	cells    int
	codes    codes
	isNarrow bool // see narrow.go

	labels      []float64 // divided by the scale; nil for classes
	weights     []float64 // that the loss gives each row; nil for 1
	totalWeight float64
	inOrder     []int32 // all rows of a table in memory, in an order that their content decides
	places      []int32 // of each row in that order, for drawing samples

	// A row's support is a whole number of units, so that it can be summed with its gradient.
	units       []uint32 // nil for 1
	unitSupport float64
	unitBits    int // that the sum of all units takes
	weighing    model.Weighing
	scale       float64
}

// MostRows leaves a sum of second derivatives enough bits beside the count of its rows.
const MostRows = 1<<28 - 1

// Len is the number of rows.
func (t *Table) Len() int { return t.rows }

// parts are some rows, a table at a time. In memory there is just one.
type parts = iter.Seq2[*Table, []int32]

func (t *Table) part(rows []int32) parts {
	return func(yield func(*Table, []int32) bool) { yield(t, rows) }
}

// all is every row, in the order of their content.
func (t *Table) all(ctx context.Context) parts {
	if t.file != nil {
		return t.windows(ctx, nil)
	}
	return t.part(t.inOrder)
}

func newTable(table *data.Table, bins []binned.Bins, s *grow.Settings) *Table {
	t := &Table{Table: table, rows: table.Len(), bins: bins, weighing: s.Weighing, scale: s.Scale}
	if weights := s.ClassWeights; weights != nil && slices.Min(weights) == slices.Max(weights) {
		t.weighing.ClassWeights = nil
	}
	for i := range bins {
		t.starts, t.cells = append(t.starts, uint32(t.cells)), t.cells+bins[i].Count+1
	}
	return t
}

// NewTable bins a table in memory. Its rows are listed in an order that their content decides.
func NewTable(ctx context.Context, table *data.Table, rows []int32, bins []binned.Bins, s *grow.Settings) (t *Table, err error) {
	t = newTable(table, bins, s)
	t.inOrder, t.places = rows, make([]int32, len(rows))
	for place, row := range rows {
		t.places[row] = int32(place)
	}
	for row := 0; table.Classes == nil && row < table.Len(); row++ {
		t.labels = append(slices.Grow(t.labels, table.Len()-row), table.Label.Values.At(row)/s.Scale)
	}
	t.weigh()
	t.measure(t.all(ctx))
	t.countUnits()
	if t.hasByteCodes() {
		t.codes, err = newCodes[uint8](ctx, t, s.Limits.Threads)
	} else {
		t.codes, err = newCodes[uint16](ctx, t, s.Limits.Threads)
	}
	return t, err
}

func (t *Table) hasByteCodes() bool { return binned.MostBins(t.bins) <= math.MaxUint8 }

func (t *Table) isWeighted() bool { return t.Weights != nil || t.weighing.ClassWeights != nil }

// weigh gives each row its weight in the loss.
func (t *Table) weigh() {
	if !t.isWeighted() {
		return
	}
	t.weights = slices.Grow(t.weights[:0], t.rows)[:t.rows]
	for row := range t.weights {
		t.weights[row] = t.Weight(row) / t.weighing.Unit
		if t.weighing.ClassWeights != nil {
			t.weights[row] *= t.weighing.ClassWeights[t.Classes[row]]
		}
	}
}

// measure sets what depends on all the rows.
func (t *Table) measure(all parts) {
	rowBits, total := bits.Len(uint(t.rows)), 0.0
	for part, rows := range all {
		for _, row := range rows {
			total += part.Weight(int(row))
			t.totalWeight += part.weight(row)
		}
	}
	t.unitSupport, t.unitBits, t.isNarrow = 1, rowBits, t.canBeNarrow(all)
	if t.Weights != nil {
		// The units share 64 bits with the second derivatives, which keep 18 or more
		// for each row where they can. A unit is a power of two, so counts stay exact.
		t.unitBits = min(32, max(rowBits+2, min(rowBits+20, 46-rowBits)))
		_, exponent := math.Frexp(total)
		t.unitSupport = math.Ldexp(1, exponent-t.unitBits+1)
	}
}

func (t *Table) countUnits() {
	t.units = slices.Grow(t.units[:0], len(t.Weights))
	for _, weight := range t.Weights {
		t.units = append(t.units, max(1, uint32(math.Round(weight/t.unitSupport))))
	}
}

// Outcome is a row's label and support.
func (t *Table) Outcome(row int32) data.Outcome {
	if t.Classes != nil {
		return data.Outcome{Actual: float64(t.Classes[row]), Weight: t.Weight(int(row))}
	}
	return data.Outcome{Actual: t.labels[row] * t.scale, Weight: t.Weight(int(row))}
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
	// route notes the branch of every row, and says how many have the branch 1.
	route(into []uint32, feature int, branches []uint8) int
}

// A matrix has the codes by row for counting. In memory it has them again by feature, for dividing.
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
	column, stride, behind := m.byRow[feature:], len(m.starts), 0
	if m.byFeature != nil {
		column, stride = m.byFeature[feature], 1
	}
	spare = spare[:len(rows)]
	for i, row := range rows {
		rows[i-behind], spare[behind] = row, row
		behind += int(branches[column[int(row)*stride]])
	}
	copy(rows[len(rows)-behind:], spare)
	return len(rows) - behind
}

func (m *matrix[C]) route(into []uint32, feature int, branches []uint8) (behind int) {
	for row := range into {
		into[row] = uint32(branches[m.byRow[row*len(m.starts)+feature]])
		behind += int(into[row])
	}
	return behind
}
