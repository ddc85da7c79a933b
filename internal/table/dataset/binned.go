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

// NewBinned has room for that many rows of a schema, which are yet to be filled in by [Binned.Set].
func NewBinned(space *spill.Space, s *schema.Schema, bins []Bins, rows int) *Binned {
	return newBinned(space, s, bins, rows, [tags]*spill.Numbers{})
}

func newBinned(space *spill.Space, s *schema.Schema, bins []Bins, rows int, tags [tags]*spill.Numbers) *Binned {
	widths := []int{CodeBytes(bins) * len(bins), 2, bytesIf(s.IsWeighted)}
	if s.IsRegression() {
		widths[labelsColumn] = 8
	}
	for _, tag := range tags {
		widths = append(widths, bytesIf(tag != nil))
	}
	return &Binned{Schema: s, Bins: bins, rows: space.NewTable(rows, widths...)}
}

// bytesIf is the width of a column of 64-bit numbers that may be absent.
func bytesIf(isPresent bool) int {
	if isPresent {
		return 8
	}
	return 0
}

// Bin makes the dataset of some columns, in the space's memory or files. It uses them up.
func Bin(ctx context.Context, space *spill.Space, c *Columns, cutting Cutting, order Order) (*Binned, error) {
	work.Phase(ctx, "binning")
	scratch := space.Sub(space.Threads)
	defer scratch.Close()
	const hashes, ties = 0, 1
	keys := scratch.NewTable(c.Len(), 8, bytesIf(order == ByFeatures))
	threads := space.Threads
	for threads > 1 && !scratch.Memory.Fits(BinningBytes(c, cutting.Most, threads)) {
		threads--
	}
	if err := cmp.Or(scratch.Memory.Reserve(BinningBytes(c, cutting.Most, threads)), c.hash(ctx, order, threads, keys, hashes)); err != nil {
		return nil, err
	}
	bins, err := c.cut(ctx, keys.Only(hashes), cutting, threads)
	if err != nil {
		return nil, err
	}
	b := newBinned(space, c.Schema(), bins, c.Len(), c.Tags)
	if err := b.fillCodes(ctx, c, threads); err != nil {
		return nil, err
	}
	for first, labels := range c.Label.Values.All() {
		b.putLabels(first, labels)
		if order == ByFeatures {
			spill.Put(keys, ties, first, convert(labels, ints.OrderedBits))
		}
	}
	for i, cells := range append([]*spill.Numbers{c.Weights}, c.Tags[:]...) {
		if cells != nil {
			for first, numbers := range cells.All() {
				spill.Put(b.rows, weightsColumn+i, first, numbers)
			}
		}
	}
	c.Space.Close()
	scratch.Memory.Release(BinningBytes(c, cutting.Most, threads))
	*c = Columns{}
	switch order {
	case ByContent:
		space.Sort(ctx, keys.With(b.rows), hashes)
	case ByFeatures:
		space.Sort(ctx, keys.With(b.rows), hashes, ties)
	}
	return b, space.ReserveBlocks(4)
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

// Set fills in the row at a place.
func (b *Binned) Set(place int, o schema.Outcome, bins []uint32) {
	b.putLabels(place, []float64{o.Actual})
	if b.IsWeighted {
		spill.Put(b.rows, weightsColumn, place, []float64{o.Weight})
	}
	switch CodeBytes(b.Bins) {
	case 1:
		spill.Put(b.rows, codesColumn, place, convert(bins, func(bin uint32) uint8 { return uint8(bin) }))
	case 2:
		spill.Put(b.rows, codesColumn, place, convert(bins, func(bin uint32) uint16 { return uint16(bin) }))
	default:
		spill.Put(b.rows, codesColumn, place, bins)
	}
}

func (b *Binned) Len() int { return b.rows.Len() }

// Outcomes is a view of the rows' labels and weights: classes as uint16 or numbers as
// float64, and then float64s or no bytes.
func (b *Binned) Outcomes() *spill.Table { return b.rows.Only(labelsColumn, weightsColumn) }

// With is a view of the rows' codes, in column 0, and then the columns of a table that has the same rows.
func (b *Binned) With(beside *spill.Table) *spill.Table { return b.rows.Only(codesColumn).With(beside) }

// Codes are those of a block of such a view.
func (b *Binned) Codes(block *spill.Block) Codes {
	return Codes{byRow: spill.Column[byte](block, codesColumn), byFeature: b.byFeature, Width: CodeBytes(b.Bins), Features: len(b.Bins)}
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
	copied := b.rows.Only(codesColumn, labelsColumn)
	widths[weightsColumn] = bytesIf(s.IsWeighted)
	drawn.rows = space.NewTable(taken, append(widths[:tagsColumn], make([]int, tags)...)...)

	var block spill.Block
	var scatterer spill.Scatterer
	var weights []float64
	cursors, to := []int{spill.Nowhere, 0}, drawn.rows.Only(codesColumn, labelsColumn)
	for first, rows := range spill.Spans(ctx, 0, b.Len(), size) {
		copied.With(b.rows.Only(weightsColumn)).Read(&block, first, rows)
		draw(first, times[:rows])
		parts, own := scatterer.Start(&block), spill.Column[float64](&block, weightsColumn)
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
