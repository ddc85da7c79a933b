package data

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"

	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// UpTo lists the numbers from 0 to n−1.
func UpTo[N int | int32](n N) []N {
	numbers := make([]N, n)
	for i := range numbers {
		numbers[i] = N(i)
	}
	return numbers
}

// Rows lists the table's rows as they were read.
func (t *Table) Rows() []int32 { return UpTo(int32(t.Len())) }

// Hashes give each row a number that looks random, and that its content alone decides.
type Hashes struct {
	All  []uint64 // of a table in memory
	file *spill.Table
	// OmitLabel says that they are of the features and the weight alone. The label then
	// only breaks ties, so its unit cannot change the order.
	OmitLabel bool
}

// Of is the hashes of some rows, which may lie in scratch.
func (h *Hashes) Of(first, rows int, scratch *spill.Block) []uint64 {
	if h.file == nil {
		return h.All[first:][:rows]
	}
	h.file.Read(scratch, first, rows)
	return spill.Column[uint64](scratch, 0)
}

// Hash keeps the hashes where the table is.
func (t *Table) Hash(ctx context.Context, omitLabel bool, threads int) (*Hashes, error) {
	h, columns := &Hashes{OmitLabel: omitLabel}, t.Features
	if !omitLabel {
		columns = append([]*Column{t.Label}, columns...)
	}
	if t.Space == nil {
		h.All = make([]uint64, t.Len())
	} else {
		h.file = t.Space.NewTable(t.Len(), 8)
	}
	scratch, blocks := make([][]float64, threads), make([]spill.Block, threads)
	return h, work.Each(ctx, threads, t.Label.Values.Chunks(), func(thread, chunk int) error {
		first, rows := t.Label.Values.Span(chunk)
		if h.file == nil {
			t.hashChunk(columns, chunk, h.All[first:][:rows], &scratch[thread])
			return nil
		}
		h.file.Size(&blocks[thread], first, rows)
		t.hashChunk(columns, chunk, spill.Column[uint64](&blocks[thread], 0), &scratch[thread])
		h.file.Write(&blocks[thread])
		return nil
	})
}

func (t *Table) hashChunk(columns []*Column, chunk int, hashes []uint64, scratch *[]float64) {
	weight := func(i int) float64 { return t.Weight(chunk<<chunkBits + i) }
	if t.FileWeights != nil {
		_, weights := t.FileWeights.Chunk(chunk, scratch)
		weight = func(i int) float64 { return weights[i] }
	}
	for i := range hashes {
		hashes[i] = Mix(0, math.Float64bits(weight(i)))
	}
	for _, column := range columns {
		_, values := column.Values.Chunk(chunk, scratch)
		for i, x := range values {
			hashes[i] = Mix(hashes[i], math.Float64bits(x))
		}
	}
}

// RowsByContent lists the rows in an order that their content alone decides.
// Sums of floats, folds and bootstraps that follow it are the same however
// the source was ordered.
func (t *Table) RowsByContent(hashes []uint64) []int32 {
	type hashed struct {
		hash uint64
		row  int32
	}
	list := make([]hashed, len(hashes))
	for row, hash := range hashes {
		list[row] = hashed{hash, int32(row)}
	}
	label := func(h hashed) uint64 { return OrderedBits(t.Label.Values.At(int(h.row))) }
	slices.SortFunc(list, func(a, b hashed) int {
		if a.hash != b.hash {
			return cmp.Compare(a.hash, b.hash)
		}
		return cmp.Compare(label(a), label(b))
	})
	rows := make([]int32, len(list))
	for i := range list {
		rows[i] = list[i].row
	}
	return rows
}

// Mix folds x into a hash or a seed, with the finaliser of SplitMix64.
func Mix(hash, x uint64) uint64 {
	z := (hash + 0x9e3779b97f4a7c15) ^ x
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
