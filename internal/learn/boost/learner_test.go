package boost

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// prepare reads the rows as training does. Their label is y.
func prepare(t *testing.T, source stream.Source, o options.Options) (Learner, *spill.Space, *dataset.Binned) {
	space := spill.NewSpace(budget.Limits{Threads: 2, Memory: budget.New(0)})
	t.Cleanup(space.Close)
	o.Algorithm = options.Boost
	columns := tabletest.Must(ingest.Read(t.Context(), space, source, ingest.Choices{Label: "y", Task: o.Task, Categorical: o.Categorical})).Columns
	rows := tabletest.Must(dataset.Bin(t.Context(), space, columns, dataset.Cutting{Most: options.UsualBins}, dataset.ByContent))
	return Learner{tabletest.Must(o.CompleteFor(dataset.Measure(t.Context(), rows.Schema, rows), false))}, space, rows
}

func fit(t *testing.T, source stream.Source, o options.Options) *model.Model {
	l, space, rows := prepare(t, source, o)
	return tabletest.Must(l.Fit(t.Context(), space, rows)).Model
}

func validate(t *testing.T, source stream.Source) *heldOut {
	l, space, rows := prepare(t, source, options.Options{})
	f := tabletest.Must(l.newFitting(t.Context(), space, rows))
	return tabletest.Must(f.validate(t.Context(), f.chooseRecipe(rows.Len())))
}

// slope is a label that follows the first of eight features, with that much noise.
func slope(seed uint64, rows int, noise float64) stream.Source {
	random := rand.New(rand.NewPCG(seed, 0))
	return tabletest.Numbers("y a b c d e f g h", rows, func(int) []float64 {
		row := make([]float64, 9)
		for i := range row {
			row[i] = random.NormFloat64()
		}
		row[0] = row[1] + noise*row[0]
		return row
	})
}

func TestEarlyStoppingKeepsTheTreesOfTheBestRound(t *testing.T) {
	for kind, team := range validate(t, slope(1, 500, 1)).teams {
		for _, b := range team.boosters {
			if len(b.trees) != team.rounds || b.rounds <= team.rounds {
				t.Errorf("kind %d was best at round %d of %d, and a booster keeps %d trees", kind, team.rounds, b.rounds, len(b.trees))
			}
		}
	}
}

func TestTheBlendIsNoWorseThanItsBestKind(t *testing.T) {
	h := validate(t, slope(2, 500, 0.3))
	blended := info.Total(h.losses(h.blended))
	for kind, team := range h.teams {
		if blended > team.loss*(1+1e-9) {
			t.Errorf("the blend loses %v, and kind %d only %v", blended, kind, team.loss)
		}
	}
}

func TestOnlyANoisyTableTriesSignificantKinds(t *testing.T) {
	if clean, noisy := len(validate(t, slope(3, 500, 0)).teams), len(validate(t, slope(3, 500, 3)).teams); clean != 2 || noisy <= 2 {
		t.Errorf("a clean table tried %d kinds, and a noisy one %d", clean, noisy)
	}
}

func TestEachRoundDrawsOtherRows(t *testing.T) {
	supports := map[float64]bool{}
	for _, tree := range fit(t, slope(4, 2000, 1), options.Options{Trees: new(5), LearningRate: new(0.1), Subsample: new(0.5)}).Trees {
		supports[tree[0].Support] = true
	}
	if len(supports) < 3 {
		t.Errorf("the rounds drew %v rows", slices.Collect(maps.Keys(supports)))
	}
}

func TestANullThatTrainingNeverSawGoesWithMostRows(t *testing.T) {
	for _, below := range []int{30, 70} {
		source := tabletest.Numbers("y x", 100, func(i int) []float64 { return []float64{0.5 + float64(min(1, i/below)), float64(i)} })
		tree := fit(t, source, options.Options{Trees: new(1), LearningRate: new(1.0), MaxDepth: new(1)}).Trees[0]
		if tree[1].Support != float64(below) || tree[1].When.Null != (below > 50) {
			t.Errorf("%v rows go left, and NULL does: %v", tree[1].Support, tree[1].When.Null)
		}
	}
}

// One row with the label 12 gains about 144 alone, and 144 / (1 + 1 + 10) when it is shrunk. The
// two halves differ by 0.6, and gain 400 × 0.3² = 36.
func TestARareCategoryCannotSeemExtreme(t *testing.T) {
	source := tabletest.Numbers("y c", 401, func(i int) []float64 {
		if i == 400 {
			return []float64{12, 9}
		}
		return []float64{0.6*float64(i%2) - 0.3, float64(i % 4)}
	})
	o := options.Options{Trees: new(1), MaxDepth: new(1), MinLeaf: new(1.0), Subsample: new(1.0), Categorical: []string{"c"}}
	if tree := fit(t, source, o).Trees[0]; min(tree[1].Support, tree[2].Support) != 200 {
		t.Errorf("the split parts %v rows from %v", tree[1].Support, tree[2].Support)
	}
}

func TestNoDefaultLeafMoreThanDoublesTheOdds(t *testing.T) {
	source := tabletest.Numbers("y x", 4000, func(i int) []float64 { return []float64{float64(i / 3960), float64(i / 40)} })
	longest := 0.0
	for _, tree := range fit(t, source, options.Options{Trees: new(5)}).Trees {
		for i := range tree {
			longest = max(longest, math.Abs(tree[i].Value))
		}
	}
	if math.Abs(longest-math.Ln2) > 0.01 {
		t.Errorf("the longest step is %v", longest)
	}
}

func TestAQuantileHoldsForNewRows(t *testing.T) {
	m := fit(t, slope(5, 1000, 1), options.Options{Trees: new(150), Loss: options.Quantile, Quantile: new(0.8)})
	const rows = 4000
	vote, fresh, x, covered := predict.Compile(m).NewVote(), slope(6, rows, 1), make([]float64, 8), 0.0
	for range rows {
		row := tabletest.Must(fresh.Next())
		for i := range x {
			x[i] = row[1+i].Float()
		}
		vote.Predict(x)
		covered += value.Bool(row[0].Float() <= vote.Encoded()).Float() / rows
	}
	if math.Abs(covered-0.8) > 0.03 {
		t.Errorf("the 0.8 quantile covers %v of new rows", covered)
	}
}

// Grouping 250 categories of noise gains about 160 times the noise's variance, and the true step 5000 × 0.15² = 112.
func TestManyCategoriesOfNoiseDoNotBeatATrueSplit(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	source := tabletest.Numbers("y x c", 5000, func(i int) []float64 {
		return []float64{0.3*float64(i%2) + random.NormFloat64(), float64(i % 2), float64(random.IntN(250))}
	})
	if root := fit(t, source, options.Options{Trees: new(1), LearningRate: new(0.1), Categorical: []string{"c"}}).Trees[0][0]; root.Feature != 0 {
		t.Errorf("the root splits on feature %d", root.Feature)
	}
}

func TestASmallTableCanPartItsLongTail(t *testing.T) {
	source := tabletest.Numbers("y x", 300, func(i int) []float64 { return []float64{1000 / float64(1+i/2), float64(i / 2)} })
	vote := predict.Compile(fit(t, source, options.Options{Task: "regression"})).NewVote()
	if vote.Predict([]float64{0}); vote.Encoded() < 850 { // the mean of the five highest is 667
		t.Errorf("the two rows of 1000 are predicted as %v", vote.Encoded())
	}
}

func TestTheHighestGainBoundYieldsIfItsCutIsForbidden(t *testing.T) {
	source := tabletest.Numbers("y a b", 400, func(i int) []float64 {
		return []float64{float64(i%2)*-9 + float64(i/200), float64(i % 2), float64(i / 200)}
	})
	o := options.Options{Task: "regression", Trees: new(1), LearningRate: new(0.1), Monotone: map[string]int{"a": 1}}
	if root := fit(t, source, o).Trees[0][0]; root.Feature != 1 {
		t.Errorf("the root splits on feature %d", root.Feature)
	}
}
