package id3

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A CrossValidation is how models did on rows that they were not trained on.
// A score is accuracy, or R² for a regression.
type CrossValidation struct {
	Mean, Stddev float64
	Scores       []float64 // of each fold
	Leaves       float64   // of the folds' models, on average
}

// CrossValidate parts the rows into stratified folds, and scores each fold
// with a model that [Train] would learn from the others.
func CrossValidate(ctx context.Context, source Source, label string, folds int, options Options) (CrossValidation, error) {
	var cv CrossValidation
	if folds < 2 {
		return cv, fmt.Errorf(`option "folds" must be 2 or more, not %d`, folds)
	}
	l, err := newLearner(ctx, source, label, options)
	if err != nil {
		return cv, err
	}
	if folds > l.table.Len() {
		return cv, fmt.Errorf(`there are more folds (%d) than rows (%d); lower "folds"`, folds, l.table.Len())
	}
	if l.table.Classes == nil && 2*folds > l.table.Len() {
		return cv, fmt.Errorf(`a regression needs two rows in each fold, and there are %d rows for %d folds; lower "folds"`, l.table.Len(), folds)
	}
	if err := l.reserve(l.sampleBytes()); err != nil {
		return cv, err
	}
	return work.Supervise(ctx, func(ctx context.Context) (CrossValidation, error) { return l.crossValidate(ctx, folds) })
}

func (l *learner) crossValidate(ctx context.Context, folds int) (cv CrossValidation, err error) {
	l.orderByContent()
	rows := l.rows
	all, err := grow.Sort(ctx, l.table, l.summingOrder(rows), l.limits.Threads)
	if err != nil {
		return cv, err
	}
	work.Warn(ctx, append(l.table.Warnings, l.leakWarnings(all)...))

	x := make([]float64, len(l.table.Features))
	var sample *grow.Sample
	for i, heldOut := range l.deal(rows, folds) {
		work.Phase(ctx, fmt.Sprintf("fold %d of %d", i+1, folds))
		quiet, times := work.Watch(ctx, nil), l.without(rows, heldOut)
		if sample, err = all.Draw(quiet, times, l.limits.Threads, sample); err != nil {
			return cv, err
		}
		m, err := l.fit(quiet, sample, slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return times[row] == 0 }))
		if err != nil {
			return cv, err
		}
		tally, vote := score.NewTally(m), m.NewVote()
		for _, row := range heldOut {
			l.table.Row(int(row), x)
			vote.Predict(x)
			tally.Add(l.table.Label.Values.At(int(row)), vote.Encoded(), l.table.Weight(int(row)))
		}
		cv.Scores, cv.Leaves = append(cv.Scores, tally.Score()), cv.Leaves+float64(m.Summary().Leaves)
	}
	cv.Mean, cv.Stddev = score.MeanAndStddev(cv.Scores)
	cv.Leaves /= float64(folds)
	return cv, nil
}

// deal shuffles rows, orders them by label and deals them out like cards, so
// that every fold has its share of each class or of each range of numbers.
func (l *learner) deal(rows []int32, folds int) [][]int32 {
	type card struct {
		label float64
		place int32
		row   int32
	}
	deck := make([]card, len(rows))
	for place, i := range rand.New(rand.NewPCG(uint64(l.options.Seed), 0)).Perm(len(rows)) {
		deck[place] = card{l.table.Label.Values.At(int(rows[i])), int32(place), rows[i]}
	}
	slices.SortFunc(deck, func(a, b card) int { return cmp.Or(cmp.Compare(a.label, b.label), int(a.place-b.place)) })
	dealt := make([][]int32, folds)
	for i, c := range deck {
		dealt[i%folds] = append(dealt[i%folds], c.row)
	}
	return dealt
}

// without is the draw that takes each of rows once, but none of heldOut.
func (l *learner) without(rows, heldOut []int32) []uint8 {
	times := make([]uint8, l.table.Len())
	for _, row := range rows {
		times[row] = 1
	}
	for _, row := range heldOut {
		times[row] = 0
	}
	return times
}
