package data

import (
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

// Hashes gives each row a number that looks random, and that its content alone decides.
func (t *Table) Hashes(ctx context.Context, threads int) ([]uint64, error) {
	hashes := make([]uint64, t.Len())
	columns := append([]*Column{t.Label}, t.Features...)
	scratch := make([][]float64, threads)
	return hashes, work.Each(ctx, threads, t.Label.Values.Chunks(), func(thread, chunk int) error {
		first, labels := t.Label.Values.Chunk(chunk, &scratch[thread])
		hashes := hashes[first:][:len(labels)]
		for i := range hashes {
			hashes[i] = Mix(0, math.Float64bits(t.Weight(first+i)))
		}
		for _, column := range columns {
			_, values := column.Values.Chunk(chunk, &scratch[thread])
			for i, x := range values {
				hashes[i] = Mix(hashes[i], math.Float64bits(x))
			}
		}
		return nil
	})
}

// RowsByContent lists the rows in an order that their content alone decides.
// Sums of floats, folds and bootstraps that follow it are the same however
// the source was ordered.
func RowsByContent(hashes []uint64) []int32 {
	type hashed struct {
		hash uint64
		row  int32
	}
	list := make([]hashed, len(hashes))
	for row, hash := range hashes {
		list[row] = hashed{hash, int32(row)}
	}
	slices.SortFunc(list, func(a, b hashed) int { return cmp.Compare(a.hash, b.hash) })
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
