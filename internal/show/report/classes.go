package report

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
)

// classes is the confusion matrix.
type classes struct {
	Names     []string
	Rows      []classRow
	Others    int // the classes that are not shown
	IsDense   bool
	IsUpright bool    // the names of the columns
	Mixups    []mixup // the commonest, where the matrix is too large to show them at a glance
}

type classRow struct {
	Name, Found string
	Cells       []cell
}

type cell struct {
	Count   string
	Shade   int // from 0 to 5, by the share of its row
	IsRight bool
}

type mixup struct{ Actual, Predicted, Rows string }

func (j *judgement) classes() *classes {
	const mostClasses, fewClasses, mostMixups = 30, 6, 5
	cells := j.Confusion()
	counts, supports := map[[2]int]float64{}, make([]float64, len(j.Classes))
	occurs := map[int]bool{}
	for _, c := range cells {
		counts[[2]int{c.Actual, c.Predicted}] = c.Count
		supports[c.Actual] += c.Count
		occurs[c.Actual], occurs[c.Predicted] = true, true
	}
	shown := slices.SortedFunc(maps.Keys(occurs), func(a, b int) int { return cmp.Or(cmp.Compare(supports[b], supports[a]), a-b) })
	shown = slices.Sorted(slices.Values(shown[:min(len(shown), mostClasses)]))

	matrix := &classes{Others: len(occurs) - len(shown), IsDense: len(shown) > fewClasses}
	for _, actual := range shown {
		row := classRow{Name: word(j.Classes[actual]), Found: "–"}
		if supports[actual] > 0 {
			row.Found = show.Percent(counts[[2]int{actual, actual}] / supports[actual])
		}
		for _, predicted := range shown {
			c := cell{IsRight: actual == predicted}
			if count := counts[[2]int{actual, predicted}]; count > 0 {
				c.Count, c.Shade = brief(count), int(math.Round(5*math.Sqrt(count/supports[actual])))
			}
			row.Cells = append(row.Cells, c)
		}
		matrix.IsUpright = matrix.IsUpright || matrix.IsDense && len(row.Name) > 3
		matrix.Names, matrix.Rows = append(matrix.Names, row.Name), append(matrix.Rows, row)
	}
	if matrix.IsDense {
		cells = slices.DeleteFunc(cells, func(c metrics.Cell) bool { return c.Actual == c.Predicted })
		slices.SortStableFunc(cells, func(a, b metrics.Cell) int { return cmp.Compare(b.Count, a.Count) })
		for _, c := range cells[:min(len(cells), mostMixups)] {
			matrix.Mixups = append(matrix.Mixups, mixup{word(j.Classes[c.Actual]), word(j.Classes[c.Predicted]), size(c.Count, j.isWeighted)})
		}
	}
	return matrix
}
