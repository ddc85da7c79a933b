package fold

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// manyRows need no shuffling, as the order of their content is random enough.
const manyRows = 100_000

// A Shuffle is one of the ways to deal the rows at random.
type Shuffle struct{ Seed, Number uint64 }

// dealt is the fold of the n-th of some rows. Each run of that many rows has one in every fold.
func (s Shuffle) dealt(n, folds int) int {
	return (n + int(ints.Mix(ints.Mix(s.Seed, s.Number), uint64(n/folds))%uint64(folds))) % folds
}

// AtRandom is the Scheme of rows that stand alone. Each fold has its share of each class or
// of each range of numbers, unless the rows are so many that chance sees to that.
type AtRandom struct{}

func (AtRandom) Plan(ctx context.Context, space *spill.Space, d dataset.Dataset, folds int, s Shuffle) (*Plan, error) {
	return Stratified(ctx, space, d, 1, folds, s), nil
}

func (AtRandom) Clusters(context.Context, *spill.Space, dataset.Dataset) (*Plan, error) {
	return nil, nil
}

// Stratified is AtRandom, but it shares out each of that many classes even among very many rows.
func Stratified(ctx context.Context, space *spill.Space, d dataset.Dataset, classes, folds int, s Shuffle) *Plan {
	if d.Len() <= manyRows {
		ranks := shuffledRanks(ctx, d, s)
		return newPlan(ctx, space, d, folds, func(_ dataset.Batch, _, place int) int { return int(ranks[place]) % folds })
	}
	if classes < 2 {
		return newPlan(ctx, space, d, folds, func(_ dataset.Batch, _, place int) int { return s.dealt(place, folds) })
	}
	// Each class is dealt from where the one before it ends, as if the rows were sorted by class.
	next := make([]int, classes+1)
	for o := range dataset.Outcomes(ctx, d) {
		next[int(o.Actual)+1]++
	}
	for class := range classes {
		next[class+1] += next[class]
	}
	return newPlan(ctx, space, d, folds, func(b dataset.Batch, i, _ int) int {
		class := int(b.Outcome(i).Actual)
		next[class]++
		return s.dealt(next[class]-1, folds)
	})
}

// shuffledRanks gives each row's rank by its label. Rows with equal labels come at random.
func shuffledRanks(ctx context.Context, d dataset.Dataset, s Shuffle) []int32 {
	type shuffled struct {
		label       float64
		draw, place int32
	}
	list := make([]shuffled, 0, d.Len())
	for o := range dataset.Outcomes(ctx, d) {
		list = append(list, shuffled{label: o.Actual, place: int32(len(list))})
	}
	for draw, place := range rand.New(rand.NewPCG(s.Seed, s.Number)).Perm(len(list)) {
		list[place].draw = int32(draw)
	}
	slices.SortFunc(list, func(a, b shuffled) int { return cmp.Or(cmp.Compare(a.label, b.label), int(a.draw-b.draw)) })
	ranks := make([]int32, len(list))
	for rank, row := range list {
		ranks[row.place] = int32(rank)
	}
	return ranks
}
