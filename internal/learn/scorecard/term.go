package scorecard

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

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
