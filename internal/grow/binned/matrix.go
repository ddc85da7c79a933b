package binned

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// Code is a type that holds the number of a bin. A table takes the narrowest that will do.
type Code interface{ uint8 | uint16 | uint32 }

// A Matrix is the bin of each cell of a table. A row's bins lie together, so
// that counting a row reads one line of the cache.
type Matrix[C Code] struct {
	Bins  []Bins
	Codes []C
}

// Row is the bins of one row.
func (m *Matrix[C]) Row(row int32) []C { return m.Codes[int(row)*len(m.Bins):][:len(m.Bins)] }

// A Cutting says how numbers are cut into bins.
type Cutting struct {
	Most     int
	FineEnds bool // the bins hold fewer rows towards the ends of a feature, and not all as many
}

// CutTable makes the bins of every feature.
func CutTable(ctx context.Context, table *data.Table, hashes *data.Hashes, cutting Cutting, threads int) ([]Bins, error) {
	bins, scratch := make([]Bins, len(table.Features)), make([]tally, threads)
	return bins, work.Each(ctx, grow.ThreadsFor(table.Len()*len(bins), threads), len(bins), func(thread, feature int) error {
		column := table.Features[feature]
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

// NewMatrix sorts a table's cells into their bins, and notes the range of each bin.
func NewMatrix[C Code](ctx context.Context, columns []*data.Column, bins []Bins, threads int) (*Matrix[C], error) {
	m := &Matrix[C]{bins, make([]C, columns[0].Values.Len()*len(bins))}
	return m, binChunks(ctx, columns, bins, threads, func(_, _, first, _ int, fill func([]C)) { fill(m.Codes[first*len(bins):]) })
}

// binChunks calls keep for each chunk of the rows, which has their bins filled in where it wants them.
func binChunks[C Code](ctx context.Context, columns []*data.Column, bins []Bins, threads int, keep func(thread, chunk, first, rows int, fill func([]C))) error {
	values, width := &columns[0].Values, len(bins)
	threads = min(values.Chunks(), threads)
	// Each thread notes the ranges that it sees in a copy of its own.
	finders, scratch := make([][]binFinder, threads), make([][]float64, threads)
	err := work.Each(ctx, threads, values.Chunks(), func(thread, chunk int) error {
		for feature := len(finders[thread]); feature < width; feature++ {
			finders[thread] = append(finders[thread], newBinFinder(&bins[feature]))
		}
		first, rows := values.Span(chunk)
		keep(thread, chunk, first, rows, func(codes []C) {
			for feature, column := range columns {
				_, numbers := column.Values.Chunk(chunk, &scratch[thread])
				binInto(codes[feature:], width, numbers, &finders[thread][feature])
			}
		})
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

// values fills x with what stands for a row's bins.
func values[C Code](x []float64, bins []Bins, row []C) {
	for feature, bin := range row {
		x[feature] = bins[feature].Value(int(bin))
	}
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
