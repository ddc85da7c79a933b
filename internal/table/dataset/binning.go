package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/bucket"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Cutting says how numbers are cut into bins.
type Cutting struct {
	Most     int
	FineEnds bool // makes the bins narrower near a feature's least and greatest values
}

// binBytes is what Bins keep for each bin.
const binBytes = 32

// BinningBytes is the memory that Bin needs beside the rows, for that many bins.
func BinningBytes(c *Columns, bins, threads int) int64 {
	const sampledBytes, finderBytes, seenBytes = 72, 48, 16 // of a sampled value, and then of a bin
	rows, features := int64(c.Len()), int64(len(c.Features))
	allBins := features * min(rows, int64(bins))
	sampling := sampledBytes * min(rows, int64(SampleRows(bins))*5/4)
	filling := seenBytes*allBins + min(8*rows, spill.ChunkBytes)*(features/8+3)
	atOnce := int64(min(threads, len(c.Features)))
	return binBytes*allBins + max(atOnce*sampling, finderBytes*allBins+atOnce*filling)
}

// cut makes the bins of every feature, from a sample that the rows' hashes choose.
func (c *Columns) cut(ctx context.Context, hashes *spill.Table, cutting Cutting, threads int) ([]Bins, error) {
	const fewCells = 1 << 14
	threads = min(threads, 1+c.Len()*len(c.Features)/fewCells)
	bins, scratch := make([]Bins, len(c.Features)), make([]sampler, threads)
	return bins, work.Each(ctx, threads, len(bins), func(thread, feature int) error {
		column := c.Features[feature]
		bins[feature] = newBins(column, cutting.Most, func() ([]float64, []int) {
			values, counts := scratch[thread].sample(column, hashes, cutting.Most)
			if cutting.FineEnds {
				counts = stressEnds(counts)
			}
			return values, counts
		})
		return nil
	})
}

// MostBins is the highest Count among bins.
func MostBins(bins []Bins) int {
	return slices.MaxFunc(bins, func(a, b Bins) int { return a.Count - b.Count }).Count
}

// fillCodes sorts the columns' cells into their bins, and notes the range of each bin.
func (b *Binned) fillCodes(ctx context.Context, c *Columns, threads int) error {
	fill := [...]func(context.Context, *spill.Table, []*Column, []Bins, int) error{1: fillCodes[uint8], 2: fillCodes[uint16], 4: fillCodes[uint32]}
	return fill[CodeBytes(b.Bins)](ctx, b.rows.Only(codesColumn), c.Features, b.Bins, threads)
}

func fillCodes[C Code](ctx context.Context, to *spill.Table, columns []*Column, bins []Bins, threads int) error {
	values, width := &columns[0].Values, len(bins)
	threads = min(values.Chunks(), threads)
	blocks := make([]spill.Block, threads)
	finders := make([]*bucket.Finder, width)
	for feature := range bins {
		if len(bins[feature].Low) > 0 {
			finders[feature] = bucket.NewFinder(bins[feature].tops)
		}
	}
	// Each thread notes the ranges that it sees in a copy of its own.
	fillers, scratch := make([][]binFiller, threads), make([][]float64, threads)
	err := work.Each(ctx, threads, values.Chunks(), func(thread, chunk int) error {
		for feature := len(fillers[thread]); feature < width; feature++ {
			fillers[thread] = append(fillers[thread], newBinFiller(&bins[feature], finders[feature]))
		}
		first, rows := values.Span(chunk)
		to.Blank(&blocks[thread], first, rows)
		codes := spill.Column[C](&blocks[thread], 0)
		for feature, column := range columns {
			_, numbers := column.Values.Chunk(chunk, &scratch[thread])
			binInto(codes[feature:], width, numbers, &fillers[thread][feature])
		}
		to.Write(&blocks[thread])
		return nil
	})
	for _, own := range fillers {
		for feature := range own {
			b := &bins[feature]
			for i, seen := range own[feature].seen {
				b.Low[i], b.High[i] = min(b.Low[i], seen.low), max(b.High[i], seen.high)
			}
		}
	}
	return err
}

// A binFiller is one thread's share of filling in a feature's codes.
type binFiller struct {
	*Bins
	finder *bucket.Finder // nil for a category
	seen   []struct{ low, high float64 }
}

func newBinFiller(b *Bins, finder *bucket.Finder) binFiller {
	f := binFiller{b, finder, make([]struct{ low, high float64 }, len(b.Low))}
	for i := range f.seen {
		f.seen[i].low, f.seen[i].high = math.Inf(1), math.Inf(-1)
	}
	return f
}

// binInto writes the bins of numbers to every stride-th code.
func binInto[C Code](codes []C, stride int, numbers []float64, f *binFiller) {
	if f.finder == nil {
		for i, x := range numbers {
			if codes[i*stride] = C(f.Count); x == x {
				codes[i*stride] = C(x)
			}
		}
		return
	}
	var room [256]uint16
	for first := 0; first < len(numbers); first += len(room) {
		some := numbers[first:min(len(numbers), first+len(room))]
		bins := room[:len(some)]
		f.finder.Find(bins, some, 1, 0)
		for i, x := range some {
			bin := f.Count
			if x == x {
				bin = int(bins[i])
				seen := &f.seen[bin]
				if x < seen.low {
					seen.low = x
				}
				if x > seen.high {
					seen.high = x
				}
			}
			codes[(first+i)*stride] = C(bin)
		}
	}
}
