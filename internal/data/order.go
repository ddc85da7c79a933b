package data

import (
	"cmp"
	"math"
	"slices"
)

// Rows lists the table's rows as they were read.
func (t *Table) Rows() []int32 {
	rows := make([]int32, t.Len())
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// RowsByContent lists the rows in an order that their content alone decides.
// Sums of floats, folds and bootstraps that follow it are the same however
// the source was ordered.
func (t *Table) RowsByContent() []int32 {
	type hashed struct {
		hash uint64
		row  int32
	}
	list := make([]hashed, t.Len())
	for row := range list {
		list[row] = hashed{Mix(0, math.Float64bits(t.Weight(row))), int32(row)}
	}
	for _, column := range append([]*Column{t.Label}, t.Features...) {
		for row := range list {
			list[row].hash = Mix(list[row].hash, math.Float64bits(column.Values.At(row)))
		}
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
