package dataset

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Binned is rows with the bin of each feature in place of its value. It implements Dataset.
type Binned struct {
	*schema.Schema
	Bins []Bins
	// HasCounts says that any weights only count how often a bootstrap drew each row.
	HasCounts bool

	rows      *spill.Table
	byFeature []byte // see Codes
}

// The columns of a Binned's rows. One that the rows lack has no bytes.
const (
	codesColumn  = iota
	labelsColumn // classes in two bytes, or numbers
	weightsColumn
	tagsColumn // the first of them
)

func newBinned(space *spill.Space, s *schema.Schema, bins []Bins, rows int, tags [tags]*spill.Numbers) *Binned {
	widths := []int{CodeBytes(bins) * len(bins), 2, spill.WidthIf(s.IsWeighted, 8)}
	if s.IsRegression() {
		widths[labelsColumn] = 8
	}
	for _, tag := range tags {
		widths = append(widths, spill.WidthIf(tag != nil, 8))
	}
	return &Binned{Schema: s, Bins: bins, rows: space.NewTable(rows, widths...)}
}

// Bin makes the dataset of some columns, in the space's memory or files. It uses them up.
func Bin(ctx context.Context, space *spill.Space, c *Columns, cutting Cutting, order Order) (*Binned, error) {
	work.Phase(ctx, "binning")
	scratch := space.Sub(space.Threads)
	defer scratch.Close()
	threads := space.Threads
	for threads > 1 && !scratch.Memory.Fits(BinningBytes(c, cutting.Most, threads)) {
		threads--
	}
	binning := scratch.Memory.Sub()
	if err := binning.Reserve(BinningBytes(c, cutting.Most, threads)); err != nil {
		return nil, err
	}
	keys, err := c.sortKeys(ctx, scratch, order, threads)
	if err != nil {
		return nil, err
	}
	bins, err := c.cut(ctx, keys.Only(hashesColumn), cutting, threads)
	if err != nil {
		return nil, err
	}
	b := newBinned(space, c.Schema(), bins, c.Len(), c.Tags)
	if err := b.fillCodes(ctx, c, threads); err != nil {
		return nil, err
	}
	for first, labels := range c.Label.Values.All() {
		b.putLabels(first, labels)
	}
	for i, cells := range append([]*spill.Numbers{c.Weights}, c.Tags[:]...) {
		if cells != nil {
			for first, numbers := range cells.All() {
				spill.Put(b.rows, weightsColumn+i, first, numbers)
			}
		}
	}
	c.Space.Close()
	binning.Close()
	*c = Columns{}
	order.sort(ctx, space, keys, b.rows)
	allBins := 0
	for i := range bins {
		allBins += len(bins[i].Low)
	}
	return b, cmp.Or(space.Memory.Reserve(binBytes*int64(allBins)), space.ReserveBlocks(4))
}

func convert[From, To any](list []From, to func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = to(item)
	}
	return converted
}

func (b *Binned) putLabels(first int, labels []float64) {
	if b.IsRegression() {
		spill.Put(b.rows, labelsColumn, first, labels)
	} else {
		spill.Put(b.rows, labelsColumn, first, convert(labels, func(class float64) uint16 { return uint16(class) }))
	}
}

func (b *Binned) Len() int { return b.rows.Len() }

// Outcomes is a view of the rows. Its column 0 is the label, as a uint16 class or a float64.
// Column 1 is the weight, and is empty if the rows have none.
func (b *Binned) Outcomes() *spill.Table { return b.rows.Only(labelsColumn, weightsColumn) }

// With is a view of the rows' codes, in column 0, and then the columns of a table that has the same rows.
func (b *Binned) With(beside *spill.Table) *spill.Table { return b.rows.Only(codesColumn).With(beside) }

// Codes are those of a block of such a view.
func (b *Binned) Codes(block *spill.Block) Codes {
	return Codes{byRow: spill.Column[byte](block, codesColumn), byFeature: b.byFeature, Width: CodeBytes(b.Bins), Features: len(b.Bins)}
}

// RowsPerBin counts the rows in each bin of a feature, and then those that are NULL.
func (b *Binned) RowsPerBin(ctx context.Context, feature int) []int {
	counts := make([]int, b.Bins[feature].Count+1)
	for block := range b.rows.All(ctx, codesColumn) {
		codes := b.Codes(block)
		for row := range int32(block.Len) {
			counts[codes.At(row, feature)]++
		}
	}
	return counts
}

func (b *Binned) Batches(ctx context.Context, reading Reading) iter.Seq[Batch] {
	columns := ints.UpTo(tagsColumn + int(tags))
	if reading == NoFeatures {
		columns = columns[codesColumn+1:]
	}
	return func(yield func(Batch) bool) {
		for block := range b.rows.All(ctx, columns...) {
			batch := &binnedBatch{Binned: b, block: block, codes: b.Codes(block), weights: spill.Column[float64](block, weightsColumn)}
			if b.IsRegression() {
				batch.labels = spill.Column[float64](block, labelsColumn)
			} else {
				batch.classes = spill.Column[uint16](block, labelsColumn)
			}
			if !yield(batch) {
				return
			}
		}
	}
}

type binnedBatch struct {
	*Binned
	block           *spill.Block
	codes           Codes
	classes         []uint16
	labels, weights []float64
}

func (b *binnedBatch) Span() (first, rows int) { return b.block.First, b.block.Len }

func (b *binnedBatch) Tag(i int, tag Tag) float64 {
	return spill.Column[float64](b.block, tagsColumn+int(tag))[i]
}

func (b *binnedBatch) Outcome(i int) schema.Outcome {
	o := schema.Outcome{Weight: 1}
	if b.classes != nil {
		o.Actual = float64(b.classes[i])
	} else {
		o.Actual = b.labels[i]
	}
	if len(b.weights) > 0 {
		o.Weight = b.weights[i]
	}
	return o
}

// BinOf returns the bin of a row's feature, in a batch of a Binned.
func BinOf(b Batch, row, feature int) int { return b.(*binnedBatch).codes.At(int32(row), feature) }

func (b *binnedBatch) Values(i int, x []float64) {
	for feature := range b.Bins {
		x[feature] = b.Bins[feature].Value(b.codes.At(int32(i), feature))
	}
}

// Draw copies the rows that are taken, which then lie close together. A row that is taken
// several times weighs that many times as much.
func (b *Binned) Draw(ctx context.Context, space *spill.Space, draw Draw) (Dataset, error) {
	const smallBlock = 1 << 18 // bytes, so that what is moved stays in the cache
	size := max(1, min(b.rows.BlockRows(), smallBlock/(16+CodeBytes(b.Bins)*len(b.Bins))))
	times, taken, repeats := make([]uint8, size), 0, false
	for first, rows := range spill.Spans(ctx, 0, b.Len(), size) {
		draw(first, times[:rows])
		for _, n := range times[:rows] {
			taken += int(min(1, n))
		}
		repeats = repeats || slices.Max(times[:rows]) > 1
	}
	s, widths := *b.Schema, b.rows.Widths()
	s.IsWeighted = s.IsWeighted || repeats
	drawn := &Binned{Schema: &s, Bins: b.Bins, HasCounts: !b.IsWeighted}
	widths[weightsColumn], widths[tagsColumn+int(Origin)] = spill.WidthIf(s.IsWeighted, 8), 0
	drawn.rows = space.NewTable(taken, widths...)
	copied := []int{codesColumn, labelsColumn, tagsColumn + int(Group)}

	var block spill.Block
	var scatterer spill.Scatterer
	var weights []float64
	cursors, to := []int{spill.Nowhere, 0}, drawn.rows.Only(copied...)
	for first, rows := range spill.Spans(ctx, 0, b.Len(), size) {
		b.rows.Only(append(copied, weightsColumn)...).Read(&block, first, rows)
		draw(first, times[:rows])
		parts, own := scatterer.Start(&block), spill.Column[float64](&block, len(copied))
		weights = weights[:0]
		for i, n := range times[:rows] {
			parts[i] = uint32(min(1, n))
			if n > 0 && b.IsWeighted {
				weights = append(weights, own[i]*float64(n))
			} else if n > 0 && repeats {
				weights = append(weights, float64(n))
			}
		}
		spill.Put(drawn.rows, weightsColumn, cursors[1], weights)
		scatterer.Scatter(&block, to, cursors)
	}
	return drawn, space.ReserveBlocks(2)
}
