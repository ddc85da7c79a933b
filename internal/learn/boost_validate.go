package learn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/boost"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// heldOut is what boosters made of the rows that they did not fit.
type heldOut struct {
	kinds  []*boost.Validated
	shares []float64    // of each kind in the blend
	table  *boost.Table // in memory
	rows   []int32
	scores []float64 // of the blend, row by row
}

// validate runs each kind of booster on each fold, and blends the kinds.
func (l *boostLearner) validate(ctx context.Context, plan boostPlan, rows []int32) (*heldOut, error) {
	h, foldOf, folds := &heldOut{}, l.foldsOf(ctx, rows, plan.folds, 0), make([][]int32, plan.boosters)
	for i := range folds {
		folds[i] = l.inFold(rows, foldOf, i)
	}
	h.table, h.rows = l.table.InMemory(ctx, slices.Concat(folds...))
	atOnce := min(l.Limits.Threads, len(folds))
	var treeBytes int64
	for kind, settings := range plan.kinds {
		settings.Limits.Threads = l.Limits.Threads / atOnce
		base, err := l.checkBoosters(len(folds), settings)
		if err != nil {
			return nil, err
		}
		var boosters []*boost.Booster
		for i, fold := range folds {
			settings.Seed = data.Mix(uint64(l.Options.Seed), uint64(kind*len(folds)+i))
			boosters = append(boosters, boost.New(ctx, l.table, l.loss, l.except(rows, fold), fold, settings))
		}
		base += treeBytes
		v, err := boost.Validate(ctx, boosters, plan.stopping, atOnce, func(round int, bytes int64) error {
			work.Phase(ctx, fmt.Sprintf("boosting: part %d of %d, round %d", kind+1, len(plan.kinds), round))
			treeBytes = bytes
			return l.Limits.Memory.CheckSoFar(base + bytes)
		})
		if err != nil {
			return nil, err
		}
		h.kinds = append(h.kinds, v)
	}
	l.blend(h)
	return h, nil
}

// blend gives each of two kinds the share that makes the held-out loss least.
func (l *boostLearner) blend(h *heldOut) {
	h.shares, h.scores = []float64{1}, h.kinds[0].Scores
	if len(h.kinds) == 1 {
		return
	}
	least := math.Inf(1)
	for _, share := range []float64{0.5, 0.25, 0.75, 0, 1} {
		scores := make([]float64, len(h.scores))
		for i := range scores {
			scores[i] = (1-share)*h.kinds[0].Scores[i] + share*h.kinds[1].Scores[i]
		}
		if loss := boost.Total(l.loss, h.table, h.rows, scores); loss < least {
			least, h.shares, h.scores = loss, []float64{1 - share, share}, scores
		}
	}
}

// addTo makes a model the mean of the boosters.
func (h *heldOut) addTo(m *model.Model) {
	added := 0.0
	for kind, v := range h.kinds {
		share := h.shares[kind] / float64(len(v.Boosters))
		for i := 0; i < len(v.Boosters) && share > 0; i++ {
			addBooster(m, v.Boosters[i], share, added)
			added += share
		}
	}
}

// calibrate scores a model on the held-out rows. It first shifts a quantile until
// it holds for them, as trees fit their own rows too closely.
func (l *boostLearner) calibrate(m *model.Model, h *heldOut) {
	if q, ok := l.loss.(boost.Quantile); ok && l.Options.Loss == quantile {
		shift := q.OfErrors(h.table, h.rows, func(i int) float64 { return h.scores[i] })
		m.Start[0] += shift
		for i := range h.scores {
			h.scores[i] += shift
		}
	}
	t, width := l.newTally(), l.scores()
	for i, row := range h.rows {
		t.add(h.table.Outcome(row), l.answer(h.scores[i*width:][:width]))
	}
	m.Report.ValidationScore = new(t.Score())
}
