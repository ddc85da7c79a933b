package learn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// Folding says how cross-validation parts the rows.
type Folding struct {
	Folds       int
	Group, Time string // at most one
	KeepsPlaces bool   // see data.Choices
}

// DefaultFolds is how many folds there are unless the user says.
const DefaultFolds = 5

func (f Folding) check() error {
	switch {
	case f.Folds < 2:
		return fmt.Errorf(`option "folds" must be 2 or more, not %d`, f.Folds)
	case f.Group != "" && f.Time != "":
		return errors.New(`the options "group" and "time" part the rows in different ways; give one of them`)
	}
	return nil
}

// A parting is the rows of each fold, and which rows it is predicted from.
type parting struct {
	heldOut  [][]int32
	training func(fold int) []int32
}

func (j *Job) part(f Folding) (p parting, err error) {
	switch rows := j.Table.Len(); {
	case f.Folds > rows:
		return p, fmt.Errorf(`there are more folds (%d) than rows (%d); lower "folds"`, f.Folds, rows)
	case j.Table.Classes == nil && 2*f.Folds > rows:
		return p, fmt.Errorf(`a regression needs two rows in each fold, and there are %d rows for %d folds; lower "folds"`, rows, f.Folds)
	case f.Time != "":
		return j.partInTime(f.Folds)
	case f.Group != "":
		p.heldOut, err = j.groupFolds(f.Folds)
	default:
		p.heldOut = j.stratifiedFolds(f.Folds)
	}
	p.training = func(fold int) []int32 { return j.except(j.Rows, p.heldOut[fold]) }
	return p, err
}

// runs lists the rows of each group or time, in the order of those. NULL is one group.
func (j *Job) runs() (runs [][]int32) {
	compare := func(a, b int32) int {
		return cmp.Compare(j.Table.Folds.Values.At(int(a)), j.Table.Folds.Values.At(int(b)))
	}
	rows := slices.Clone(j.Rows)
	slices.SortStableFunc(rows, compare)
	for start, end := 0, 1; end <= len(rows); end++ {
		if end == len(rows) || compare(rows[start], rows[end]) != 0 {
			runs, start = append(runs, rows[start:end]), end
		}
	}
	return runs
}

// groupFolds gives each group, the largest first, to the fold that has least of its classes.
func (j *Job) groupFolds(n int) ([][]int32, error) {
	groups := j.runs()
	if len(groups) < n {
		return nil, fmt.Errorf(`there are more folds (%d) than groups in %s (%d); lower "folds"`, n, suggest.Quote(j.Table.Folds.Name), len(groups))
	}
	rand.New(rand.NewPCG(uint64(j.Options.Seed), 0)).Shuffle(len(groups), func(a, b int) { groups[a], groups[b] = groups[b], groups[a] })
	slices.SortStableFunc(groups, func(a, b []int32) int { return len(b) - len(a) })

	classOf := func(row int32) int {
		if j.Table.Classes == nil {
			return 0
		}
		return int(j.Table.Classes[row])
	}
	sizes := make([]float64, max(1, len(j.Table.Label.Categories)))
	for _, row := range j.Rows {
		sizes[classOf(row)]++
	}
	folds, shares := make([][]int32, n), make([]float64, n*len(sizes)) // each fold's share of each class
	for _, group := range groups {
		best, least := 0, math.Inf(1)
		for fold := range folds {
			overlap := 0.0
			for _, row := range group {
				overlap += shares[fold*len(sizes)+classOf(row)]
			}
			if overlap < least || overlap == least && len(folds[fold]) < len(folds[best]) {
				best, least = fold, overlap
			}
		}
		folds[best] = append(folds[best], group...)
		for _, row := range group {
			shares[best*len(sizes)+classOf(row)] += 1 / sizes[classOf(row)]
		}
	}
	return folds, nil
}

// partInTime cuts the rows into n + 1 blocks of about equal size, between two times.
func (j *Job) partInTime(n int) (parting, error) {
	times := j.runs()
	if len(times) <= n {
		return parting{}, fmt.Errorf(`%d folds in time need %d different times, and %s has %d; lower "folds"`, n, n+1, suggest.Quote(j.Table.Folds.Name), len(times))
	}
	blocks, rowsLeft := make([][]int32, n+1), j.Table.Len()
	for i := range blocks {
		later := n - i
		for due := rowsLeft / (later + 1); len(times) > later; times = times[1:] {
			if later > 0 && len(blocks[i]) > 0 && 2*len(blocks[i])+len(times[0]) > 2*due {
				break
			}
			blocks[i] = append(blocks[i], times[0]...)
		}
		rowsLeft -= len(blocks[i])
	}
	return parting{blocks[1:], func(fold int) []int32 { return j.except(j.Rows, slices.Concat(blocks[fold+1:]...)) }}, nil
}
