package dataset

import (
	"context"
	"math"
	"slices"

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
	const sampledBytes, finderBytes = 72, 16 + 2*16 // of a sampled value, and of a bin
	rows, features := int64(c.Len()), int64(len(c.Features))
	allBins := features * min(rows, int64(bins))
	sampling := sampledBytes * min(rows, int64(SampleRows(bins))*5/4)
	filling := finderBytes*allBins + min(8*rows, spill.ChunkBytes)*(features/8+3)
	return binBytes*allBins + int64(min(threads, len(c.Features)))*max(sampling, filling)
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
	// Each thread notes the ranges that it sees in a copy of its own.
	finders, scratch := make([][]binFinder, threads), make([][]float64, threads)
	err := work.Each(ctx, threads, values.Chunks(), func(thread, chunk int) error {
		for feature := len(finders[thread]); feature < width; feature++ {
			finders[thread] = append(finders[thread], newBinFinder(&bins[feature]))
		}
		first, rows := values.Span(chunk)
		to.Blank(&blocks[thread], first, rows)
		codes := spill.Column[C](&blocks[thread], 0)
		for feature, column := range columns {
			_, numbers := column.Values.Chunk(chunk, &scratch[thread])
			binInto(codes[feature:], width, numbers, &finders[thread][feature])
		}
		to.Write(&blocks[thread])
		return nil
	})
	for _, own := range finders {
		for feature := range own {
			b := &bins[feature]
			for i, seen := range own[feature].seen {
				b.Low[i], b.High[i] = min(b.Low[i], seen.low), max(b.High[i], seen.high)
			}
		}
	}
	return err
}

// A binFinder finds the bins of numbers. A binary search would wait for memory and
// mispredict at each step, so it parts the range of the tops into equal buckets,
// and starts from the first bin of a number's bucket.
type binFinder struct {
	*Bins
	origin, scale float64
	firstBin      []uint16
	seen          []struct{ low, high float64 }
}

func newBinFinder(b *Bins) binFinder {
	s := binFinder{Bins: b, seen: make([]struct{ low, high float64 }, len(b.Low))}
	for i := range s.seen {
		s.seen[i].low, s.seen[i].high = math.Inf(1), math.Inf(-1)
	}
	if len(b.Low) == 0 {
		return s
	}
	buckets := min(16*len(b.tops), 1<<16) + 1
	if n := len(b.tops); n > 1 {
		s.origin, s.scale = b.tops[0], min(math.MaxFloat64, float64(buckets-1)/(b.tops[n-1]-b.tops[0]))
	}
	s.firstBin = make([]uint16, buckets+1)
	for _, top := range b.tops {
		s.firstBin[s.bucket(top)+1]++
	}
	for i := range buckets {
		s.firstBin[i+1] += s.firstBin[i]
	}
	return s
}

// bucket never falls as x rises.
func (s *binFinder) bucket(x float64) int {
	place := (x - s.origin) * s.scale
	if place >= float64(len(s.firstBin)-2) {
		return len(s.firstBin) - 2
	} else if place > 0 {
		return int(place)
	}
	return 0
}

// binInto writes the bins of numbers to every stride-th code.
func binInto[C Code](codes []C, stride int, numbers []float64, s *binFinder) {
	for i, x := range numbers {
		bin := s.Count
		switch {
		case x != x:
		case s.firstBin == nil:
			bin = int(x)
		default:
			bucket := s.bucket(x)
			bin = int(s.firstBin[bucket])
			if end := int(s.firstBin[bucket+1]); bin < end {
				within, _ := slices.BinarySearch(s.tops[bin:end], x)
				bin += within
			}
			seen := &s.seen[bin]
			if x < seen.low {
				seen.low = x
			}
			if x > seen.high {
				seen.high = x
			}
		}
		codes[i*stride] = C(bin)
	}
}
