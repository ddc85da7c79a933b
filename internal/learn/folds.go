package learn

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// stratifiedFolds shuffles rows, orders them by label and takes them in turn, so
// that every fold has its share of each class or of each range of numbers. Each
// number of a shuffle gives other folds.
func (j *Job) stratifiedFolds(rows []int32, n int, shuffle uint64) (folds [][]int32) {
	type shuffled struct {
		label      float64
		place, row int32
	}
	list := make([]shuffled, len(rows))
	for place, i := range rand.New(rand.NewPCG(uint64(j.Options.Seed), shuffle)).Perm(len(rows)) {
		list[place] = shuffled{j.Table.Label.Values.At(int(rows[i])), int32(place), rows[i]}
	}
	slices.SortFunc(list, func(a, b shuffled) int { return cmp.Or(cmp.Compare(a.label, b.label), int(a.place-b.place)) })
	folds = make([][]int32, n)
	for i, s := range list {
		folds[i%n] = append(folds[i%n], s.row)
	}
	return folds
}

// without is the draw that takes each of rows once, but none of heldOut.
func (j *Job) without(rows, heldOut []int32) []uint8 {
	times := make([]uint8, j.Table.Len())
	for _, row := range rows {
		times[row] = 1
	}
	for _, row := range heldOut {
		times[row] = 0
	}
	return times
}

// except is rows, in their order, but for those of heldOut.
func (j *Job) except(rows, heldOut []int32) []int32 {
	times := j.without(rows, heldOut)
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return times[row] == 0 })
}
