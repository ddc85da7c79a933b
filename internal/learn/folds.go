package learn

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"

	"cmp"
	"math/rand/v2"
	"slices"
)

// stratifiedFolds parts all the rows by [stratify].
func (j *Job) stratifiedFolds(n int) [][]int32 {
	folds := make([][]int32, n)
	for i, place := range j.stratify(j.labelsOf(j.Rows), 0) {
		folds[i%n] = append(folds[i%n], j.Rows[place])
	}
	return folds
}

func (j *Job) labelsOf(rows []int32) []float64 {
	labels := make([]float64, len(rows))
	for i, row := range rows {
		labels[i] = j.Table.Label.Values.At(int(row))
	}
	return labels
}

// stratify shuffles the places of labels, and orders them by label. Folds that take
// them in turn have their share of each class or of each range of numbers. Each
// number of a shuffle gives other folds.
func (j *Job) stratify(labels []float64, shuffle uint64) []int32 {
	type shuffled struct {
		label       float64
		draw, place int32
	}
	list := make([]shuffled, len(labels))
	for draw, place := range rand.New(rand.NewPCG(uint64(j.Options.Seed), shuffle)).Perm(len(labels)) {
		list[draw] = shuffled{labels[place], int32(draw), int32(place)}
	}
	slices.SortFunc(list, func(a, b shuffled) int { return cmp.Or(cmp.Compare(a.label, b.label), int(a.draw-b.draw)) })
	places := make([]int32, len(list))
	for i := range list {
		places[i] = list[i].place
	}
	return places
}

// A fold is one of the parts that a learner holds out of its own rows.
type fold struct {
	number, of int
	shuffle    uint64
}

// foldsOf says which of n folds has the row at each place of rows, which are nil on
// file. Many rows need no stratifying: the order of their content is random enough.
func (j *Job) foldsOf(ctx context.Context, rows []int32, n int, shuffle uint64) func(place int) int {
	if j.count(rows) > manyRows {
		seed := data.Mix(uint64(j.Options.Seed), shuffle)
		return func(place int) int { return (place + int(data.Mix(seed, uint64(place/n))%uint64(n))) % n }
	}
	labels := j.labelsOf(rows)
	if rows == nil {
		for o := range j.outcomes(ctx) {
			labels = append(labels, o.Actual)
		}
	}
	folds := make([]int32, len(labels))
	for i, place := range j.stratify(labels, shuffle) {
		folds[place] = int32(i % n)
	}
	return func(place int) int { return int(folds[place]) }
}

// count is the number of rows, where nil stands for all those of a table that is not in memory.
func (j *Job) count(rows []int32) int {
	if rows == nil {
		return j.Table.Len()
	}
	return len(rows)
}

// inFold lists the rows of one fold, in their order. On file a row is its place.
func (j *Job) inFold(rows []int32, foldOf func(place int) int, fold int) (heldOut []int32) {
	for place := range j.count(rows) {
		if foldOf(place) != fold {
			continue
		}
		if heldOut = append(heldOut, int32(place)); rows != nil {
			heldOut[len(heldOut)-1] = rows[place]
		}
	}
	return heldOut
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
	if rows == nil {
		return nil
	}
	times := j.without(rows, heldOut)
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return times[row] == 0 })
}
