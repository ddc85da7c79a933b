package boost

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// A recipe is how a table of some size is boosted.
type recipe struct {
	kinds []settings // of boosters, whose scores are blended
	// significantKinds take only splits that chance cannot explain. They suit a noisy table,
	// on which the first kind overfits early, and are only tried on such a table.
	significantKinds []settings

	folds    int // that the rows are parted into; 0 to hold none out
	boosters int // of each kind, which each hold out one of the folds
	stopping stopping
}

// The default recipe depends on a table's effort, its rows times its trees a
// round. A small table is cheap and its scores are noisy, so many slow boosters
// are averaged. A larger one gets fewer and faster boosters.
const (
	fewRows     = 10 // too few to hold any out
	smallRows   = 1000
	manyRows    = 100_000 // enough for one booster, on all rows and features
	smallEffort = 20_000
	mostRounds  = 2000
	mostTrees   = 50_000 // of one kind
)

const (
	// longestStep is the most that a leaf adds to a logarithm: it may about double odds or a count.
	longestStep = 0.7
	// A significant kind's splits gain this many times what chance gives one cut. The best
	// of all cuts has to clear a higher bar than one that is drawn at random.
	bestCutSignificance, randomCutSignificance = 10, 3
	// A booster has overfitted early if its rate times its rounds is below this.
	earlyOverfitting = 5
)

// chooseRecipe follows the options, and chooses what they leave open.
func (f *fitting) chooseRecipe(rows int) recipe {
	o := &f.Options
	s := settings{Settings: f.Growing(), Subsample: 1}
	s.Seed, s.MaxDepth, s.MaxLeaves = uint64(o.Seed), options.Or(o.MaxDepth, model.None), 31
	if o.IsTextbookBoosting() {
		return recipe{kinds: []settings{f.withUserOptions(s)}, stopping: stopping{most: *o.Trees}}
	}

	effort := float64(rows*f.scores()) / smallEffort
	var r recipe
	r.folds, r.boosters = foldsFor(rows, f.scores())
	if o.Time != "" {
		const earlierPeriods = 4
		r.boosters = 1
		if rows <= manyRows {
			r.folds = earlierPeriods
		}
	}
	s.Rate = 0.06 * min(4, max(1, math.Sqrt(3*effort)))
	s.L2, s.Shrink = f.usualWeight, 10*f.usualWeight
	s.Subsample, s.MaxFeatures = 0.8, (len(f.table.Features)+1)/2
	leafRows := max(1, min(5, rows/40))
	if rows > manyRows {
		s.Rate, s.Subsample = 0.25, 1
		s.MaxFeatures, s.MaxLeaves, leafRows = 0, 63, 20
	}
	if o.Loss == options.Squared && rows <= smallRows {
		// Much of the error may lie in the few rows of a long tail, which a leaf of five cannot tell apart.
		s.MaxLeaves, leafRows = 8, 1
	}
	if o.Loss == options.Quantile { // a leaf needs a few rows beyond its quantile
		leafRows = max(leafRows, int(min(float64(rows/10), 2.5/min(*o.Quantile, 1-*o.Quantile))))
	}
	s.Rule.MinLeaf = min(f.Rows.SupportOf(float64(leafRows)), f.usualSupportOf(leafRows))
	if o.Trees != nil {
		s.Rate = min(0.5, max(s.Rate/2, 100*s.Rate/float64(*o.Trees)))
	}
	r.kinds = []settings{f.withUserOptions(s)}
	if rows < fewRows || !o.HoldsOut() {
		r.folds = 0
	}
	if o.Trees != nil || rows < fewRows {
		r.stopping.most = options.Or(o.Trees, 100)
		return r
	}
	r.stopping.most = max(20, min(mostRounds, mostTrees/(r.boosters*f.scores())))
	r.stopping.patience = int(max(10, min(100, 1.5/r.kinds[0].Rate)))

	random := s
	random.RandomCuts, random.Rate = true, min(0.3, s.Rate*1.67)
	if rows <= manyRows {
		r.kinds = append(r.kinds, f.withUserOptions(random))
	}
	s.Significance, random.Significance = bestCutSignificance, randomCutSignificance
	r.significantKinds = []settings{f.withUserOptions(s), f.withUserOptions(random)}
	return r
}

// foldsFor is how many folds the rows are parted into, and how many of those a booster holds out.
func foldsFor(rows, scores int) (folds, boosters int) {
	switch effort := float64(rows*scores) / smallEffort; {
	case rows > manyRows:
		return max(10, rows/40_000), 1
	case effort > 10:
		return 16, 1
	case effort > 1:
		return 8, 3
	case effort < 0.1:
		return min(rows, 10), min(rows, 10)
	}
	return 5, 5
}

// next is the kind to try after those that have been, if there is one.
func (r *recipe) next(tried []*team) (kind settings, ok bool) {
	later := len(tried) - len(r.kinds)
	switch {
	case later < 0:
		return r.kinds[len(tried)], true
	case later == len(r.significantKinds):
		return kind, false
	case later == 0:
		return r.significantKinds[0], float64(tried[0].rounds)*r.kinds[0].Rate < earlyOverfitting
	}
	return r.significantKinds[later], tried[len(tried)-1].loss <= tried[0].loss
}

// withUserOptions puts the options that were given in place of the recipe's settings.
func (f *fitting) withUserOptions(s settings) settings {
	o := &f.Options
	s.Rate, s.Subsample = options.Or(o.LearningRate, s.Rate), options.Or(o.Subsample, s.Subsample)
	s.Rule.MinLeaf, s.MaxFeatures = options.Or(o.MinLeaf, s.Rule.MinLeaf), options.Or(o.MaxFeatures, s.MaxFeatures)
	if o.L2 != nil {
		s.L2 = *o.L2 / f.event * info.Exp((f.power()-1)*math.Log(f.event)) // as the second derivatives that it is added to
	}
	if o.MaxDepth != nil {
		s.MaxLeaves = math.MaxInt32
	}
	s.MaxLeaves = options.Or(o.MaxLeaves, s.MaxLeaves)
	if !o.IsTextbookBoosting() && f.loss.Link() != model.Identity {
		s.LongestStep = longestStep / s.Rate
	}
	return s
}

// usualSupportOf is the support of that many rows of the usual weight.
func (f *fitting) usualSupportOf(rows int) float64 {
	return float64(rows) * f.usualWeight * f.Weighing.Unit
}

// usualWeight is 1, unless a few rows are so heavy that most weigh far less than the
// mean. It is then twice the mean weight of the lightest 95%, beside the mean of all.
func usualWeight(ctx context.Context, rows *dataset.Binned, unit float64) float64 {
	if !rows.IsWeighted {
		return 1
	}
	// Rows are gathered by the exponent of their weight, as a table on file cannot be sorted by it.
	type gathered struct{ rows, weight float64 }
	byExponent := map[int]gathered{}
	for o := range dataset.Outcomes(ctx, rows) {
		exponent := math.Ilogb(o.Weight)
		byExponent[exponent] = gathered{byExponent[exponent].rows + 1, byExponent[exponent].weight + o.Weight}
	}
	var light gathered
	for _, exponent := range slices.Sorted(maps.Keys(byExponent)) {
		if light.rows < 0.95*float64(rows.Len()-1) || light.rows == 0 {
			light = gathered{light.rows + byExponent[exponent].rows, light.weight + byExponent[exponent].weight}
		}
	}
	return min(1, 2*light.weight/light.rows/unit)
}

// RowBytes estimates what boosting in memory takes for each row, apart from its bins.
func RowBytes(o *options.Options, rows, classes int) int64 {
	const targetBytes = 20
	scores := 1
	if classes > 2 {
		scores = classes
	}
	boosters := 1
	if o.HoldsOut() {
		_, boosters = foldsFor(rows, scores)
	}
	return targetBytes + int64(boosters)*(storeRowBytes(scores)+weighedBytes)
}
