package binned

import (
	"context"
	"iter"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A File is a table's rows on disk, as bins. It implements grow.Rows, and no tree uses it up.
type File struct {
	*spill.Table
	Len    int
	Bins   []Bins
	source *data.Table
	// Trees take turns with these. A node's rows lie in the one of its depth's parity.
	spare *[2]*spill.Table
}

// The columns of a File.
const (
	CodesColumn   = iota
	LabelsColumn  // classes or numbers
	WeightsColumn // if there are any
	hashesColumn  // if the rows are in the order of their content
	tiesColumn    // the labels as keys, if the hashes omit them
)

// NewFile bins a table that is on file. With hashes, it puts the rows in their order.
func NewFile(ctx context.Context, table *data.Table, bins []Bins, hashes *data.Hashes, threads int) (f *File, err error) {
	codeBytes := int(max(1, CodeBytes(bins)))
	widths := []int{codeBytes * len(bins), 8, 0, 0, 0}
	if table.Classes != nil {
		widths[LabelsColumn] = 2
	}
	if table.Weights != nil {
		widths[WeightsColumn] = 8
	}
	if hashes != nil {
		widths[hashesColumn] = 8
	}
	if hashes != nil && hashes.OmitLabel {
		widths[tiesColumn] = 8
	}
	f = &File{Table: table.Space.NewTable(table.Len(), widths...), Len: table.Len(), Bins: bins, source: table, spare: new([2]*spill.Table)}
	fill := map[int]func(context.Context, *File, *data.Hashes, int) error{1: fillFile[uint8], 2: fillFile[uint16], 4: fillFile[uint32]}[codeBytes]
	if err := fill(ctx, f, hashes, threads); err != nil {
		return nil, err
	}
	if hashes != nil {
		work.Phase(ctx, "sorting")
		if hashes.OmitLabel {
			f.Sort(ctx, hashesColumn, tiesColumn)
		} else {
			f.Sort(ctx, hashesColumn)
		}
	}
	return f, nil
}

func fillFile[C Code](ctx context.Context, f *File, hashes *data.Hashes, threads int) error {
	scratch := make([]struct {
		block, hashes spill.Block
		numbers       []float64
	}, threads)
	return binChunks(ctx, f.source.Features, f.Bins, threads, func(thread, chunk, first, rows int, fill func([]C)) {
		s, b := &scratch[thread], &scratch[thread].block
		f.Size(b, first, rows)
		fill(spill.Column[C](b, CodesColumn))
		if _, labels := f.source.Label.Values.Chunk(chunk, &s.numbers); f.source.Classes == nil {
			copy(spill.Column[float64](b, LabelsColumn), labels)
			ties := spill.Column[uint64](b, tiesColumn)
			for i := range ties {
				ties[i] = data.OrderedBits(labels[i])
			}
		} else {
			classes := spill.Column[uint16](b, LabelsColumn)
			for i, class := range labels {
				classes[i] = uint16(class)
			}
		}
		if f.source.Weights != nil {
			_, weights := f.source.FileWeights.Chunk(chunk, &s.numbers)
			copy(spill.Column[float64](b, WeightsColumn), weights)
		}
		if hashes != nil {
			copy(spill.Column[uint64](b, hashesColumn), hashes.Of(first, rows, &s.hashes))
		}
		f.Write(b)
	})
}

// Outcome is the label and the weight of a row of a block.
func (f *File) Outcome(b *spill.Block, row int) data.Outcome {
	o := data.Outcome{Weight: 1}
	if f.source.Classes != nil {
		o.Actual = float64(spill.Column[uint16](b, LabelsColumn)[row])
	} else {
		o.Actual = spill.Column[float64](b, LabelsColumn)[row]
	}
	if f.source.Weights != nil {
		o.Weight = spill.Column[float64](b, WeightsColumn)[row]
	}
	return o
}

// Outcomes yields those of all rows, in order.
func (f *File) Outcomes(ctx context.Context) iter.Seq[data.Outcome] {
	return func(yield func(data.Outcome) bool) {
		for b := range f.Blocks(ctx, new(spill.Block), 0, f.Len, LabelsColumn, WeightsColumn) {
			for row := range b.Len {
				if !yield(f.Outcome(b, row)) {
					return
				}
			}
		}
	}
}

// Values fills x with what stands for the bins of a row of a block.
func (f *File) Values(b *spill.Block, row int, x []float64) {
	switch from, to := row*len(x), (row+1)*len(x); len(spill.Column[byte](b, CodesColumn)) / b.Len / len(x) {
	case 1:
		values(x, f.Bins, spill.Column[uint8](b, CodesColumn)[from:to])
	case 2:
		values(x, f.Bins, spill.Column[uint16](b, CodesColumn)[from:to])
	default:
		values(x, f.Bins, spill.Column[uint32](b, CodesColumn)[from:to])
	}
}

// Without copies the rows but for those at some places. It takes over the disk of spent, an earlier copy.
func (f *File) Without(ctx context.Context, isLeftOut func(place int) bool, spent *File) *File {
	kept := *f
	if spent != nil {
		kept.Table = spent.Table
	} else {
		kept.Table = f.Like(hashesColumn)
	}
	cursors, scatterer := []int{0, spill.Nowhere}, new(spill.Scatterer)
	for b := range f.Blocks(ctx, new(spill.Block), 0, f.Len) {
		parts := scatterer.Start(b)
		for row := range parts {
			parts[row] = uint32(data.Bool(isLeftOut(b.Start + row)).Int())
		}
		scatterer.Scatter(b, kept.Table, cursors)
	}
	kept.Len = cursors[0]
	return &kept
}

// Splitter implements grow.Rows.
func (f *File) Splitter(settings *grow.Settings) grow.Splitter {
	if f.spare[0] == nil {
		*f.spare = [2]*spill.Table{f.Like(hashesColumn), f.Like(hashesColumn)}
	}
	var counter LabelCounter
	switch CodeBytes(f.Bins) {
	case 4:
		counter = newFileCounter[uint32](f, settings)
	case 2:
		counter = newFileCounter[uint16](f, settings)
	default:
		counter = newFileCounter[uint8](f, settings)
	}
	return NewLabelSplitter(counter, f.source, f.Bins, settings, RoomIn(settings.Limits.Memory))
}
