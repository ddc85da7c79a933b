package grow

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// branches spells a split as the condition of each branch, and counts each one's
// rows. The lists last until the next call.
func (c *Chooser) branches(s *split.Split, rows View) (conditions []model.Condition, sizes []int) {
	column, list := &c.features[s.Feature], rows.List(s.Feature)
	conditions, sizes = c.conditions[:0], c.sizes[:0]
	for run := range s.Runs(list.Entries) {
		if run.Branch == len(conditions) {
			conditions, sizes = append(conditions, model.Condition{}), append(sizes, 0)
		}
		sizes[run.Branch] += list.RowsBefore(run.End) - list.RowsBefore(run.Start)
		switch when, first := &conditions[run.Branch], list.Entries[run.Start]; {
		case first.Rank == split.NullRank:
			when.Null = true
		case column.Kind == schema.Categorical:
			when.Codes = append(when.Codes, int32(first.Rank))
		case column.Cuts != nil:
			x, _ := rows.Values(s.Feature, first)
			*when = Interval(column.Cuts, x)
		case run.Branch == 0:
			*when = model.Between(math.Inf(-1), math.Inf(1))
		default:
			_, low := rows.Values(s.Feature, list.Entries[run.Start-1])
			high, _ := rows.Values(s.Feature, first)
			conditions[0], conditions[1] = model.Cut(column, low, high)
		}
	}
	c.conditions, c.sizes = conditions, sizes
	return conditions, sizes
}

// Interval is the stretch between two cuts that holds x.
func Interval(cuts []float64, x float64) model.Condition {
	when := model.Between(math.Inf(-1), math.Inf(1))
	i, _ := slices.BinarySearch(cuts, x)
	if i > 0 {
		when.Low = cuts[i-1]
	}
	if i < len(cuts) {
		when.High = cuts[i]
	}
	return when
}
