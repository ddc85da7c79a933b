package dataset

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// Facts are what is known of a table's rows as a whole, wherever they are.
type Facts struct {
	*schema.Schema
	Rows int
	Weights
	LeastLabel, MostLabel float64 // encoded
}

// Weights are what a table's rows weigh.
type Weights struct {
	Total, Lightest float64
	AreWhole        bool
	Support         []float64 // of each class
}

// Measure passes over the labels and weights of a dataset.
func Measure(ctx context.Context, s *schema.Schema, d Dataset) *Facts {
	f := &Facts{Schema: s, Rows: d.Len(), LeastLabel: math.Inf(1), MostLabel: math.Inf(-1)}
	f.Weights = Weights{Lightest: math.Inf(1), AreWhole: true, Support: make([]float64, len(s.Label.Categories))}
	for o := range Outcomes(ctx, d) {
		f.Total += o.Weight
		f.AreWhole = f.AreWhole && o.Weight == math.Trunc(o.Weight)
		f.Lightest = min(f.Lightest, o.Weight)
		f.LeastLabel, f.MostLabel = min(f.LeastLabel, o.Actual), max(f.MostLabel, o.Actual)
		if !s.IsRegression() {
			f.Support[int(o.Actual)] += o.Weight
		}
	}
	return f
}

// weightsCountRows reports whether a table of counts is as good evidence as the rows that it counts.
// Other weights than whole numbers only say how rows compare, so their mean counts as one row.
func (f *Facts) weightsCountRows() bool { return f.AreWhole && f.Total <= 1<<53 }

// Unit is the support that counts as one row of evidence.
func (f *Facts) Unit() float64 {
	if f.weightsCountRows() {
		return 1
	}
	return f.Total / float64(f.Rows)
}

// Evidence is how many rows the table is worth.
func (f *Facts) Evidence() float64 {
	if f.weightsCountRows() {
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
