package scorecard

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// threshold returns the roundest cut after a bin that parts the rows as the bins do, and how many digits it has.
func (f *fitting) threshold(feature, bin int) (cut schema.Cut, digits int) {
	const mostDigits = 15
	column, bins := &f.rows.Features[feature], &f.rows.Bins[feature]
	if column.Kind != schema.Numeric || column.IsClock() || column.Cuts != nil {
		return bins.Cut(column, bin), 0
	}
	low, high := bins.High[bin], bins.Low[bin+1]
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

// A term is the lines of one column, or of one rule of two.
type term struct {
	feature int
	pair    *rule
	// These have an item for each bin of the column. For a pair they have three: outside it, within but failing, and holding.
	scores, supports []float64
}

// terms adds up a draft's rules by their columns, and counts the rows.
func (f *fitting) terms(ctx context.Context, d *draft) (terms []*term) {
	for i, r := range d.rules {
		if r.within != nil {
			terms = append(terms, &term{feature: r.feature, pair: &r, scores: []float64{0, 0, d.scores[i]}})
			continue
		}
		at := slices.IndexFunc(terms, func(t *term) bool { return t.pair == nil && t.feature == r.feature })
		if at < 0 {
			at, terms = len(terms), append(terms, &term{feature: r.feature, scores: make([]float64, len(r.has))})
		}
		for bin, has := range r.has {
			terms[at].scores[bin] += d.scores[i] * value.Bool(has).Float()
		}
	}
	for _, t := range terms {
		t.supports = make([]float64, len(t.scores))
	}
	for batch := range f.rows.Batches(ctx, dataset.WholeRows) {
		_, rows := batch.Span()
		for row := range rows {
			for _, t := range terms {
				item := dataset.BinOf(batch, row, t.feature)
				if t.pair != nil {
					item = int(value.Bool(t.pair.within.has[dataset.BinOf(batch, row, t.pair.within.feature)]).Int() * (1 + value.Bool(t.pair.has[item]).Int()))
				}
				t.supports[item] += batch.Outcome(row).Weight
			}
		}
	}
	return terms
}

// spread returns the mean and the variance of a term's scores.
func (t *term) spread() (mean, variance float64) {
	total := info.Total(t.supports)
	for item, score := range t.scores {
		mean += t.supports[item] / total * score
	}
	for item, score := range t.scores {
		variance += t.supports[item] / total * (score - mean) * (score - mean)
	}
	return mean, variance
}

// centre gives 0 points to the line that an unknown value takes, and returns what the start gains by that. It is the line of
// the rare categories, if there were any, and else the one nearest to the mean. The categories and the NULL that no row had join it.
func (f *fitting) centre(t *term) float64 {
	if t.pair != nil {
		return 0
	}
	mean, _ := t.spread()
	usual := math.Inf(1)
	for bin, score := range t.scores {
		if t.supports[bin] > 0 && math.Abs(score-mean) < math.Abs(usual-mean) {
			usual = score
		}
	}
	if other, exists := f.rows.Features[t.feature].OtherCode(); exists && t.supports[other] > 0 {
		usual = t.scores[other]
	}
	for bin := range t.scores {
		if t.scores[bin] -= usual; t.supports[bin] == 0 && (f.isCategory(t.feature) || bin == len(t.scores)-1) {
			t.scores[bin] = 0
		}
	}
	return usual
}

// rounding returns a function that rounds a score to that of points which a person can add up.
func (f *fitting) rounding(kind model.Scorecard, terms []*term) func(score float64) float64 {
	const digits, mostDigits = 3, 15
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
	unit := math.Pow10(int(math.Floor(math.Log10(largest))) + 1 - digits)
	return func(score float64) float64 { return value.Round(math.Round(score/unit)*unit, mostDigits) + 0 }
}

// model rounds a draft's points, and makes a tree of each term, the most important first.
func (f *fitting) model(ctx context.Context, d *draft) *model.Model {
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
	round := f.rounding(kind, terms)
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
