package scorecard

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// threshold returns the roundest cut after a bin, and how many digits it has. Among fractions it may move by half a bin.
func (f *fitting) threshold(feature, bin int) (cut schema.Cut, digits int) {
	const mostDigits = 15
	column, bins := &f.rows.Features[feature], &f.rows.Bins[feature]
	if column.Kind != schema.Numeric || column.IsClock() || column.Cuts != nil {
		return bins.Cut(column, bin), 0
	}
	low, high := bins.High[bin], bins.Low[bin+1]
	if low != math.Trunc(low) || high != math.Trunc(high) { // so the bins' own edges are arbitrary
		low, high = bins.Low[bin]/2+low/2, high/2+bins.High[bin+1]/2
	}
	if low <= 0 && 0 < high {
		return schema.Cut{}, 0
	}
	for digits := 1; digits <= mostDigits; digits++ {
		for _, x := range [...]float64{low/2 + high/2, low} {
			if rounded := value.Round(x, digits); low <= rounded && rounded < high {
				return schema.Cut{At: rounded}, digits
			}
		}
	}
	return bins.Cut(column, bin), mostDigits
}

// rounding returns a function that rounds a score to that of points which a person can add up.
// The largest line of a number keeps three digits, and more only where the rounding would outweigh the usual error.
func rounding(kind model.Scorecard, terms []*term, usualError float64) func(score float64) float64 {
	const digits, mostDigits, finest = 3, 15, 1e-7
	switch kind.Link {
	case model.Logit:
		return func(score float64) float64 { return kind.ScoreOf(math.Round(kind.PointsOf(score)) + 0) }
	case model.Log:
		return func(score float64) float64 { return kind.ScoreOf(value.Round(kind.PointsOf(score), digits)) }
	}
	largest := 0.0
	for _, t := range terms {
		largest = max(largest, slices.Max(t.scores), -slices.Min(t.scores))
	}
	if largest < 1e-300 {
		return func(score float64) float64 { return value.Round(score, 2*digits) }
	}
	unit := math.Pow10(int(math.Floor(math.Log10(min(largest/100, max(finest*largest, usualError))))))
	return func(score float64) float64 { return value.Round(math.Round(score/unit)*unit, mostDigits) + 0 }
}

// model rounds a draft's points, and makes a tree of each term, the most important first.
func (f *fitting) model(ctx context.Context, d *draft, rows *sample) *model.Model {
	m, kind := &model.Model{Header: f.Header()}, model.Scorecard{Boosted: model.Boosted{Link: f.loss.link()}}
	terms, start, unit := f.terms(ctx, d), d.start, f.Scale
	if kind.Link != model.Identity {
		start, unit, m.Scale = start+math.Log(f.Scale), 1, 1
	}
	start *= unit
	for _, t := range terms {
		start += f.centre(t) * unit
		for i := range t.scores {
			t.scores[i] *= unit
		}
	}
	errors := d.scoresOf(rows)
	for row, label := range rows.labels {
		errors[row] = math.Abs(label-errors[row]) * unit
	}
	slices.Sort(errors)
	round := rounding(kind, terms, errors[len(errors)/2])
	for _, t := range terms {
		// The start takes up what the rounding has moved.
		before, _ := t.spread()
		for i, score := range t.scores {
			t.scores[i] = round(score)
		}
		after, _ := t.spread()
		start += before - after
		if tree := f.tree(ctx, t); len(tree) > 1 {
			m.Trees = append(m.Trees, tree)
			for i := range t.scores {
				t.scores[i] /= unit
			}
			_, tree[0].Gain = t.spread()
		}
	}
	slices.SortStableFunc(m.Trees, func(a, b model.Tree) int { return cmp.Compare(b[0].Gain, a[0].Gain) })
	if m.Trees == nil { // the format needs a tree
		m.Trees = []model.Tree{{{Parent: model.None, End: 1, Feature: model.None, Support: f.Rows.Total}}}
	}
	kind.Start = []float64{round(start)}
	m.Kind = kind
	return m
}
