package learn

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/boost"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A boostPlan is how a table of some size is boosted.
type boostPlan struct {
	kinds []boost.Settings // of boosters, whose scores are blended
	// sparseKinds take only splits that chance cannot explain. They suit a noisy table,
	// on which the first kind overfits early, and are only tried on such a table.
	sparseKinds []boost.Settings

	folds    int // that the rows are parted into; 0 to hold none out
	boosters int // of each kind, which each hold out one of the folds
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

const (
	// longestStep is the most that a leaf adds to a logarithm: it may about double odds or a count.
	longestStep = 0.7
	// A sparse kind's splits gain this many times what chance gives one cut. The best
	// of all cuts has to clear a higher bar than one that is drawn at random.
	bestCutSignificance, randomCutSignificance = 10, 3
	// A booster has overfitted early if its rate times its rounds is below this.
	earlyOverfitting = 5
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
	s.Rate = 0.06 * min(4, max(1, math.Sqrt(3*effort)))
	s.L2, s.Shrink = l.usualWeight, 10*l.usualWeight
	s.Subsample, s.MaxFeatures = 0.8, (len(l.Table.Features)+1)/2
	leafRows := max(1, min(5, rows/40))
	switch {
	case rows > manyRows:
		s.Rate, s.Subsample, s.MaxFeatures, s.MaxLeaves, leafRows = 0.25, 1, 0, 63, 20
		p.folds, p.boosters = max(10, rows/40_000), 1
	case effort > 10:
		p.folds, p.boosters = 16, 1
	case effort > 1:
		p.folds, p.boosters = 8, 3
	case effort < 0.1:
		p.folds, p.boosters = min(rows, 10), min(rows, 10)
	}
	if o.Loss == quantile { // a leaf needs a few rows beyond its quantile
		leafRows = max(leafRows, int(min(float64(rows/10), 2.5/min(*o.Quantile, 1-*o.Quantile))))
	}
	s.Rule.MinLeaf = min(l.supportOf(float64(leafRows)), l.usualSupportOf(leafRows))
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

	random := s
	random.RandomCuts, random.Rate = true, min(0.3, s.Rate*1.67)
	if rows <= manyRows {
		p.kinds = append(p.kinds, l.obey(random))
	}
	s.Significance, random.Significance = bestCutSignificance, randomCutSignificance
	p.sparseKinds = []boost.Settings{l.obey(s), l.obey(random)}
	return p
}

// next is the kind to try after those that have been, if there is one.
func (p *boostPlan) next(tried []*boost.Validated) (kind boost.Settings, ok bool) {
	sparse := len(tried) - len(p.kinds)
	switch {
	case sparse < 0:
		return p.kinds[len(tried)], true
	case sparse == len(p.sparseKinds):
		return kind, false
	case sparse == 0:
		return p.sparseKinds[0], float64(tried[0].Rounds)*p.kinds[0].Rate < earlyOverfitting
	}
	return p.sparseKinds[sparse], tried[len(tried)-1].Loss <= tried[0].Loss
}

// obey puts the options that were given in place of the recipe's settings.
func (l *boostLearner) obey(s boost.Settings) boost.Settings {
	o := &l.Options
	s.Rate, s.Subsample = valueOr(o.LearningRate, s.Rate), valueOr(o.Subsample, s.Subsample)
	s.Rule.MinLeaf, s.MaxFeatures = valueOr(o.MinLeaf, s.Rule.MinLeaf), valueOr(o.MaxFeatures, s.MaxFeatures)
	if o.L2 != nil {
		s.L2 = *o.L2 / l.event // as the second derivatives that it is added to
	}
	if o.MaxDepth != nil {
		s.MaxLeaves = math.MaxInt32
	}
	s.MaxLeaves = valueOr(o.MaxLeaves, s.MaxLeaves)
	if !o.isTextbook() && l.loss.Link() != model.Identity {
		s.LongestStep = longestStep / s.Rate
	}
	return s
}

// usualSupportOf is the support of that many rows of the usual weight.
func (l *boostLearner) usualSupportOf(rows int) float64 {
	return float64(rows) * l.usualWeight * l.weighing.Unit
}
