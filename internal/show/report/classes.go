package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
)

// classes is the confusion matrix.
type classes struct {
	Names       []string
	Rows        []classRow
	Others      int // the classes that are not shown
	IsDense     bool
	AreNumbered bool    // the columns have the numbers of the rows, as their names would not fit
	PrintSize   float64 // of its font in pixels, to fit the paper
	Mixups      []mixup // the commonest, where the matrix is too large to show them at a glance
}

type classRow struct {
	Number      int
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
		row := classRow{Number: len(matrix.Rows) + 1, Name: breakable.Replace(word(j.Classes[actual])), Found: "–"}
		if supports[actual] > 0 {
			row.Found = percent(counts[[2]int{actual, actual}] / supports[actual])
		}
		for _, predicted := range shown {
			c := cell{IsRight: actual == predicted}
			if count := counts[[2]int{actual, predicted}]; count > 0 {
				c.Count, c.Shade = brief(count), int(math.Round(5*math.Sqrt(count/supports[actual])))
			}
			row.Cells = append(row.Cells, c)
		}
		matrix.Names, matrix.Rows = append(matrix.Names, row.Name), append(matrix.Rows, row)
	}
	matrix.fit()
	if matrix.IsDense {
		cells = slices.DeleteFunc(cells, func(c metrics.Cell) bool { return c.Actual == c.Predicted })
		slices.SortStableFunc(cells, func(a, b metrics.Cell) int { return cmp.Compare(b.Count, a.Count) })
		for _, c := range cells[:min(len(cells), mostMixups)] {
			matrix.Mixups = append(matrix.Mixups, mixup{breakable.Replace(word(j.Classes[c.Actual])), breakable.Replace(word(j.Classes[c.Predicted])), size(c.Count, j.isWeighted)})
		}
	}
	return matrix
}

// breakable lets a name such as very_long_name wrap between its words.
var breakable = strings.NewReplacer("_", "_\u200b", "/", "/\u200b")

// fit numbers the columns if their names are long, and sizes the font for paper.
func (c *classes) fit() {
	const mostLetters, fewLetters, nameLetters, paperWidth, letterWidth = 24, 3, 26, 640, 0.62
	longest := len(slices.MaxFunc(c.Names, func(a, b string) int { return len(a) - len(b) }))
	c.AreNumbered = longest > fewLetters && len(strings.Join(c.Names, "")) > mostLetters
	letters := nameLetters
	for column := range c.Names {
		if c.AreNumbered {
			c.Names[column] = strconv.Itoa(column + 1)
		}
		widest := len(c.Names[column])
		for _, row := range c.Rows {
			widest = max(widest, len(row.Cells[column].Count))
		}
		letters += widest + 2
	}
	c.PrintSize = min(15, math.Floor(10*paperWidth/letterWidth/float64(letters))/10)
}
