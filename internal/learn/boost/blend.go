package boost

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
)

// heldOut is what teams of boosters made of the rows that they did not fit.
type heldOut struct {
	loss    Loss
	folds   [][]int32 // the places of the rows that each booster of a team holds out
	targets targets   // of those rows, fold by fold
	rows    int
	// needsRefit says that the model must be fitted again, as it must not do without those rows: the latest, or some of a few groups.
	needsRefit bool

	teams  []*team
	shares []float64 // of each team in the blend
	scores []float64 // of the blend, row by row
}

// validate runs a team of each kind, and blends them.
func (f *fitting) validate(ctx context.Context, r recipe) (*heldOut, error) {
	h, err := f.holdOut(ctx, r)
	if err != nil {
		return nil, err
	}
	atOnce, scores := min(f.space.Threads, len(h.folds)), h.rows*f.scores()
	for s, ok := r.next(h.teams); ok; s, ok = r.next(h.teams) {
		if err := f.space.Memory.Reserve(8 * int64(scores)); err != nil {
			return nil, err
		}
		t := &team{settings: s, scores: make([]float64, 0, scores)}
		if recurring, held := f.Rows.Copies.Recurring, len(h.folds[0]); recurring > 0 && f.Group == "" && f.Time == "" {
			t.ofFitted = recurring / (1 - recurring) * float64(held) / float64(f.table.Len()-held)
		}
		for i, fold := range h.folds {
			s.Seed, s.Growers = ints.Mix(uint64(f.Seed), uint64(len(h.teams)*len(h.folds)+i)), len(h.folds)
			b, err := newBooster(ctx, f.space, f.space.Threads/atOnce, f.table, f.loss, fold, s)
			if err != nil {
				return nil, err
			}
			t.boosters = append(t.boosters, b)
		}
		h.teams = append(h.teams, t)
		if err := t.run(ctx, r.stopping, atOnce, len(h.teams)); err != nil {
			return nil, err
		}
	}
	if err := f.space.Memory.Reserve(8 * int64(scores)); err != nil {
		return nil, err
	}
	h.blend()
	return h, nil
}

// holdOut chooses the folds, and copies their targets.
func (f *fitting) holdOut(ctx context.Context, r recipe) (*heldOut, error) {
	const rowBytes = 48 // its place, its targets, and its loss before and after
	scratch := f.space.Sub(1)
	defer scratch.Close()
	plan, err := f.Folding.Plan(ctx, scratch, f.table, r.folds, fold.Shuffle{Seed: uint64(f.Seed)})
	if err != nil {
		return nil, err
	}
	const manyGroups = 100
	h, numbers := &heldOut{loss: f.loss}, ints.UpTo(plan.Folds)
	h.needsRefit = plan.IsInTime() || r.boosters == 1 && 0 < plan.Clusters && plan.Clusters < manyGroups
	if plan.Clusters > 0 { // the last fold has the latest rows, or the smallest of the large groups
		slices.Reverse(numbers)
	}
	for _, number := range numbers[:min(r.boosters, plan.Folds)] {
		places := plan.RowsOf(ctx, number)
		h.folds, h.rows = append(h.folds, places), h.rows+len(places)
		p, first := picker{heldOut: places}, 0
		for t, rows := range f.table.all(ctx) {
			_, others := p.pick(first, len(rows))
			h.targets.appendRows(t, others)
			first += len(rows)
		}
	}
	return h, f.space.Memory.Reserve(rowBytes * int64(h.rows))
}

// losses is the weighted loss of each row, given its scores.
func (h *heldOut) losses(scoresOf func(row int) []float64) []float64 {
	losses, width := make([]float64, h.rows), len(scoresOf(0))
	one := state{link: h.loss.Link(), scores: slices.Collect(slices.Chunk(make([]float64, width), 1))}
	var own targets
	for row := range losses {
		one.fill(scoresOf(row))
		own = h.targets.startingAt(row)
		losses[row] = own.weight(0) * h.loss.rowLoss(&own, &one, 0)
	}
	return losses
}

// blended is the scores of one row.
func (h *heldOut) blended(row int) []float64 {
	width := len(h.scores) / h.rows
	return h.scores[row*width:][:width]
}

// blend gives the teams the shares, in quarters, that make the held-out loss least.
func (h *heldOut) blend() {
	h.scores = make([]float64, len(h.teams[0].scores))
	least := math.Inf(1)
	for _, shares := range divisions(len(h.teams), 1) {
		h.mix(shares)
		if loss := info.Total(h.losses(h.blended)); h.shares == nil || loss < least {
			least, h.shares = loss, shares
		}
	}
	h.mix(h.shares)
}

func (h *heldOut) mix(shares []float64) {
	clear(h.scores)
	for kind, share := range shares {
		for i, score := range h.teams[kind].scores {
			h.scores[i] += share * score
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

// addTo makes a sum of trees the blend of the boosters.
func (h *heldOut) addTo(s *sum) {
	for kind, t := range h.teams {
		share := h.shares[kind] / float64(len(t.boosters))
		for _, b := range t.boosters {
			if share > 0 {
				s.add(b, share)
			} else {
				b.discard()
			}
		}
	}
}

// discard frees all trees, and keeps what they have shown.
func (h *heldOut) discard() {
	for _, t := range h.teams {
		for _, b := range t.boosters {
			b.discard()
		}
	}
}

// calibrate shifts a quantile until it holds for the held-out rows, as trees fit their own rows too closely.
func (h *heldOut) calibrate(q Quantile, t *table, s *sum) {
	shift := q.shift(t, &h.targets, h.scores)
	s.Start[0] += shift
	for i := range h.scores {
		h.scores[i] += shift
	}
}

// beatsConstant reports whether the trees save more of the held-out loss than luck would.
// The rounds were chosen on these very rows, so on noise too they save a little.
func (h *heldOut) beatsConstant() bool {
	const standardErrors = 2
	before := h.losses(func(row int) []float64 {
		fold := 0
		for ; row >= len(h.folds[fold]); fold++ {
			row -= len(h.folds[fold])
		}
		return h.teams[0].boosters[fold].start
	})
	after := h.losses(h.blended)
	isClear := func(weightOf func(row int32) float64) bool {
		saved, standardError := 0.0, 0.0
		for row := range before {
			saving := (before[row] - after[row]) / weightOf(int32(row))
			saved, standardError = saved+saving, math.Hypot(standardError, saving)
		}
		return saved > standardErrors*standardError
	}
	saved, whole := info.Total(before)-info.Total(after), info.Total(before)
	if q, ok := h.loss.(Quantile); ok {
		whole += q.centreLoss(&h.targets)
	}
	// A gain that is confined to a few rows fails that test. It still counts if it is a third of
	// the loss, or if it passes once the weights are left out.
	return isClear(func(int32) float64 { return 1 }) || saved > whole/3 || saved > 0 && isClear(h.targets.support)
}
