package learn

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/boost"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A boostPlan is how a table of some size is boosted.
type boostPlan struct {
	kinds    []boost.Settings // of boosters, whose scores are blended
	folds    int              // that the rows are parted into; 0 to hold none out
	boosters int              // of each kind, which each hold out one of the folds
	stopping boost.Stopping
}

// The default recipe depends on a table's effort, its rows times its trees a
// round. A small table is cheap and its scores are noisy, so many slow boosters
// are averaged. A larger one gets fewer and faster boosters.
const (
	fewRows     = 10      // too few to hold any out
	manyRows    = 100_000 // enough for one booster, on all rows and features
	smallEffort = 20_000
	mostRounds  = 2000
	mostTrees   = 50_000 // of one kind
)

// plan follows the options, and chooses what they leave open.
func (l *boostLearner) plan(rows int) boostPlan {
	o := &l.Options
	s := boost.Settings{Settings: l.GrowSettings(), Subsample: 1}
	s.Seed, s.MaxDepth, s.MaxLeaves = uint64(o.Seed), valueOr(o.MaxDepth, model.None), 31
	if o.isTextbook() {
		return boostPlan{kinds: []boost.Settings{l.obey(s)}, stopping: boost.Stopping{Most: *o.Trees}}
	}

	effort := float64(rows*l.scores()) / smallEffort
	p := boostPlan{folds: 5, boosters: 5}
	s.Rate, s.L2, s.Shrink = 0.06*min(4, max(1, math.Sqrt(3*effort))), 1, 10
	s.Subsample, s.MaxFeatures = 0.8, (len(l.Table.Features)+1)/2
	s.Rule.MinLeaf = l.supportOf(float64(max(1, min(5, rows/40))))
	switch {
	case rows > manyRows:
		s.Rate, s.Subsample, s.MaxFeatures, s.MaxLeaves, s.Rule.MinLeaf = 0.25, 1, 0, 63, l.supportOf(20)
		p.folds, p.boosters = max(10, rows/40_000), 1
	case effort > 10:
		p.folds, p.boosters = 16, 1
	case effort > 1:
		p.folds, p.boosters = 8, 3
	case effort < 0.1:
		p.folds, p.boosters = min(rows, 10), min(rows, 10)
	}
	if o.Trees != nil {
		s.Rate = min(0.5, max(s.Rate/2, 100*s.Rate/float64(*o.Trees)))
	}
	p.kinds = []boost.Settings{l.obey(s)}
	if rows < fewRows || !o.validates() {
		p.folds = 0
	}
	if o.Trees != nil || rows < fewRows {
		p.stopping.Most = valueOr(o.Trees, 100)
		return p
	}
	p.stopping.Most = max(20, min(mostRounds, mostTrees/(p.boosters*l.scores())))
	p.stopping.Patience = int(max(10, min(100, 1.5/p.kinds[0].Rate)))
	if rows <= manyRows {
		s.RandomCuts, s.Rate = true, min(0.3, s.Rate*1.67)
		p.kinds = append(p.kinds, l.obey(s))
	}
	return p
}

// obey puts the options that were given in place of the recipe's settings.
func (l *boostLearner) obey(s boost.Settings) boost.Settings {
	o := &l.Options
	s.Rate, s.L2, s.Subsample = valueOr(o.LearningRate, s.Rate), valueOr(o.L2, s.L2), valueOr(o.Subsample, s.Subsample)
	s.Rule.MinLeaf, s.MaxFeatures = valueOr(o.MinLeaf, s.Rule.MinLeaf), valueOr(o.MaxFeatures, s.MaxFeatures)
	if o.MaxDepth != nil {
		s.MaxLeaves = math.MaxInt32
	}
	s.MaxLeaves = valueOr(o.MaxLeaves, s.MaxLeaves)
	return s
}
