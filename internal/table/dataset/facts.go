package dataset

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Facts are what is known of a table's rows as a whole, wherever they are.
type Facts struct {
	*schema.Schema
	Rows int
	Weights
	LeastLabel, MostLabel float64 // encoded
	Copies                Copies
}

// Copies describes the rows that are there several times, and not by chance. It is zero if there are none.
type Copies struct {
	// Times is how many rows are one row of evidence.
	Times float64
	// Run is how many equal rows are copies of one, where others are equal by chance; or 0 if all are copies.
	Run int
	// Recurring is the share of the rows that have a copy, where those came about as new rows will: now and then, at random.
	Recurring float64
}

// Exist reports whether there are any.
func (c Copies) Exist() bool { return c.Times > 0 }

// Weights are what a table's rows weigh.
type Weights struct {
	Total, Lightest float64
	AreWhole        bool
	Support         []float64 // of each class
	// Squares and Cubes sum those powers of each weight's share of the total, unless the weights count rows.
	Squares, Cubes float64
}

// Measure passes over the labels and weights of a dataset.
func Measure(ctx context.Context, s *schema.Schema, d Dataset) *Facts {
	f := &Facts{Schema: s, Rows: d.Len(), LeastLabel: math.Inf(1), MostLabel: math.Inf(-1)}
	f.Weights = Weights{Lightest: math.Inf(1), AreWhole: true, Support: make([]float64, len(s.Label.Categories))}
	for o := range Outcomes(ctx, d) {
		f.Total += o.Weight
		f.AreWhole = f.AreWhole && o.Weight == math.Trunc(o.Weight)
		if o.Weight < f.Lightest || o.Actual < f.LeastLabel || o.Actual > f.MostLabel { // which is seldom, and quicker to ask
			f.Lightest, f.LeastLabel, f.MostLabel = min(f.Lightest, o.Weight), min(f.LeastLabel, o.Actual), max(f.MostLabel, o.Actual)
		}
		if !s.IsRegression() {
			f.Support[int(o.Actual)] += o.Weight
		}
	}
	if !f.CountRows() {
		for o := range Outcomes(ctx, d) {
			share := o.Weight / f.Total
			f.Squares, f.Cubes = f.Squares+share*share, f.Cubes+share*share*share
		}
	}
	return f
}

// Inflation is how many times more evidence the rows seem to be than they are. Copies say nothing new.
// And where weights are uneven, chance is driven by the heavy rows, which so set the size of one row of evidence.
func (f *Facts) Inflation() float64 {
	inflation := max(1, f.Copies.Times)
	if f.Squares > 0 {
		const digits = 3 // so that the order of the sums cannot matter
		inflation *= max(1, value.Round(f.Cubes/f.Squares*float64(f.Rows), digits))
	}
	return inflation
}

// CountRows reports whether a table of counts is as good evidence as the rows that it counts.
// Other weights than whole numbers only say how rows compare, so their mean counts as one row.
func (w *Weights) CountRows() bool { return w.AreWhole && w.Total <= 1<<53 }

// Unit is the support that counts as one row of evidence.
func (f *Facts) Unit() float64 {
	if f.CountRows() {
		return 1
	}
	return f.Total / float64(f.Rows)
}

// Evidence is how many rows the table is worth.
func (f *Facts) Evidence() float64 {
	if f.CountRows() {
		return f.Total
	}
	return float64(f.Rows)
}

// SupportOf is the support that stands for a number of rows in a default.
func (f *Facts) SupportOf(rows float64) float64 {
	if rows == 1 {
		return min(1, f.Lightest)
	}
	return rows * f.Unit()
}

// Scale is a power of two near the largest label. Dividing by it is exact, and
// keeps the squares of huge and tiny labels in range.
func (f *Facts) Scale() float64 {
	largest := max(-f.LeastLabel, f.MostLabel)
	if !f.IsRegression() || largest == 0 {
		return 1
	}
	_, exponent := math.Frexp(largest)
	return math.Ldexp(1, exponent-1)
}
