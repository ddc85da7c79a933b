package learn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/boost"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// heldOut is what boosters made of the rows that they did not fit.
type heldOut struct {
	kinds  []*boost.Validated
	shares []float64    // of each kind in the blend
	table  *boost.Table // of those rows
	scores []float64    // of the blend, row by row
}

// validate runs each kind of booster on each fold, and blends the kinds.
func (l *boostLearner) validate(ctx context.Context, plan boostPlan, rows []int32) (*heldOut, error) {
	h, foldOf, folds := &heldOut{}, l.foldsOf(ctx, rows, plan.folds, 0), make([][]int32, plan.boosters)
	for i := range folds {
		folds[i] = l.inFold(rows, foldOf, i)
	}
	h.table = l.table.Subset(ctx, slices.Concat(folds...))
	atOnce := min(l.Limits.Threads, len(folds))
	var earlierBytes int64 // of the earlier kinds' trees
	for settings, ok := plan.next(h.kinds); ok; settings, ok = plan.next(h.kinds) {
		settings.Limits.Threads = l.Limits.Threads / atOnce
		base, err := l.checkBoosters(len(folds), settings)
		if err != nil {
			return nil, err
		}
		var boosters []*boost.Booster
		for i, fold := range folds {
			settings.Seed = data.Mix(uint64(l.Options.Seed), uint64(len(h.kinds)*len(folds)+i))
			boosters = append(boosters, boost.New(ctx, l.table, l.loss, l.except(rows, fold), fold, settings))
		}
		v, err := boost.Validate(ctx, boosters, plan.stopping, atOnce, func(round int, bytes int64) error {
			work.Phase(ctx, fmt.Sprintf("boosting: part %d, round %d", len(h.kinds)+1, round))
			return l.Limits.Memory.CheckSoFar(base + earlierBytes + bytes)
		})
		if err != nil {
			return nil, err
		}
		for _, b := range boosters {
			earlierBytes += b.Bytes
		}
		h.kinds = append(h.kinds, v)
	}
	l.blend(h)
	return h, nil
}

// blend gives the kinds the shares, in quarters, that make the held-out loss least.
func (l *boostLearner) blend(h *heldOut) {
	least := math.Inf(1)
	for _, shares := range divisions(len(h.kinds), 1) {
		scores := make([]float64, len(h.kinds[0].Scores))
		for kind, share := range shares {
			for i, score := range h.kinds[kind].Scores {
				scores[i] += share * score
			}
		}
		if loss := info.Total(boost.Losses(l.loss, h.table, scores)); h.shares == nil || loss < least {
			least, h.shares, h.scores = loss, shares, scores
		}
	}
}

// divisions lists every way to divide a whole among that many parts, in steps of a quarter.
func divisions(parts int, whole float64) (all [][]float64) {
	if parts == 1 {
		return [][]float64{{whole}}
	}
	for last := 0.0; last <= whole; last += 0.25 {
		for _, others := range divisions(parts-1, whole-last) {
			all = append(all, append(others, last))
		}
	}
	return all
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
		shift := q.Shift(h.table, h.scores)
		m.Start[0] += shift
		for i := range h.scores {
			h.scores[i] += shift
		}
	}
	t, width := l.newTally(), l.scores()
	for row := range h.table.Len() {
		t.add(h.table.Outcome(int32(row)), l.answer(h.scores[row*width:][:width]))
	}
	m.Report.ValidationScore = new(t.Score())
}

// beatsConstant reports whether the trees save more of the held-out loss than luck would.
// The rounds were chosen on these very rows, so on noise too they save a little.
func (h *heldOut) beatsConstant(loss boost.Loss) bool {
	const standardErrors = 2
	before, after := boost.Losses(loss, h.table, h.kinds[0].StartScores), boost.Losses(loss, h.table, h.scores)
	isClear := func(weightOf func(row int) float64) bool {
		saved, standardError := 0.0, 0.0
		for row := range before {
			saving := (before[row] - after[row]) / weightOf(row)
			saved, standardError = saved+saving, math.Hypot(standardError, saving)
		}
		return saved > standardErrors*standardError
	}
	saved, whole := info.Total(before)-info.Total(after), info.Total(before)
	if q, ok := loss.(boost.Quantile); ok {
		whole += q.CentreLoss(h.table)
	}
	// A saving on a few rows is never clear by that test. It counts if it is a large part
	// of the loss, or, where the few are heavy, if it is clear with all rows as equals.
	return isClear(func(int) float64 { return 1 }) || saved > whole/3 ||
		saved > 0 && isClear(func(row int) float64 { return h.table.Outcome(int32(row)).Weight })
}
