// Package boost is gradient boosting on histograms.
//
// A [Booster] starts every row from the best constant. Each round it takes the
// gradient of the [Loss] at each row's score, grows a tree that steps against
// it, and adds that tree to the scores. The tree is grown by package grow,
// through the binned Splitter: counter.go counts gradients, and choose.go picks
// a split from them.
//
// Gradients are rounded to integers before they are summed, so a model is the
// same in any row order and on any number of threads.
package boost

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// Settings say how each round goes.
type Settings struct {
	grow.Settings // of which the Rule's MinLeaf and Monotone count

	Rate      float64
	L2        float64
	Subsample float64 // the share of the rows that each round sees
	// RandomCuts tries one cut of each feature, at random. That gives smoother answers.
	RandomCuts bool
	// Shrink is added to a category's second derivative when categories are
	// ordered and split, so that a rare one cannot seem extreme.
	Shrink float64
}

// A Booster is a model in the making.
type Booster struct {
	Start []float64    // the first scores, of the label divided by the Scale
	Trees []model.Tree // so far; their answers are scaled likewise
	Bytes int64        // that the trees take

	table    *Table
	loss     Loss
	settings Settings
	rounds   int

	fitted, heldOut []int32
	state           *state
	counter         *counter
	chooser         *chooser
}

// New starts a booster that fits some of a table's rows, and keeps the scores of
// others too. Both lists are in an order that the rows' content decides.
func New(table *Table, loss Loss, fitted, heldOut []int32, settings Settings) *Booster {
	b := &Booster{Start: loss.start(table, fitted), table: table, loss: loss, settings: settings, heldOut: heldOut}
	b.fitted, b.state = ascending(table.Len(), fitted), newState(table, loss.Link(), b.Start)
	b.counter = newCounter(table, &b.settings)
	b.chooser = newChooser(b.counter)
	return b
}

// ascending sorts rows, so that the table is read from front to back.
func ascending(n int, rows []int32) []int32 {
	isListed, sorted := make([]bool, n), make([]int32, 0, len(rows))
	for _, row := range rows {
		isListed[row] = true
	}
	for row, listed := range isListed {
		if listed {
			sorted = append(sorted, int32(row))
		}
	}
	return sorted
}

// Round adds a tree to each score.
func (b *Booster) Round(ctx context.Context) error {
	seed := data.Mix(b.settings.Seed, uint64(b.rounds))
	b.rounds++
	sampled, others := b.sample(seed)
	if err := b.state.startRound(ctx, b.settings.Limits.Threads); err != nil {
		return err
	}
	for score := range b.Start {
		if err := b.counter.start(ctx, b.loss, b.state, score, sampled, others); err != nil {
			return err
		}
		settings := b.settings.Settings
		settings.Seed = data.Mix(seed, uint64(score))
		b.counter.growing = &settings
		t, err := grow.Tree(ctx, binned.NewSplitter(b.counter, b.chooser, 1), &settings)
		if err != nil {
			return err
		}
		if err := b.add(ctx, t, score); err != nil {
			return err
		}
	}
	return nil
}

// sample draws a round's rows. The others are only taken along, to keep their scores.
func (b *Booster) sample(seed uint64) (sampled, others []int32) {
	if b.settings.Subsample >= 1 {
		return b.fitted, b.heldOut
	}
	sampled, others = b.counter.spareSampled[:0], append(b.counter.spareOthers[:0], b.heldOut...)
	limit := uint64(b.settings.Subsample * (1 << 63))
	for _, row := range b.fitted {
		if data.Mix(seed, uint64(b.table.places[row]))>>1 < limit {
			sampled = append(sampled, row)
		} else {
			others = append(others, row)
		}
	}
	b.counter.spareSampled, b.counter.spareOthers = sampled, others
	if len(sampled) == 0 {
		return b.fitted, b.heldOut
	}
	return sampled, others
}

// add gives a grown tree its answers, and adds them to the rows' scores.
func (b *Booster) add(ctx context.Context, t model.Tree, score int) error {
	nodes := b.counter.preorder()
	if refitter, ok := b.loss.(refitter); ok {
		for i, n := range nodes {
			t[i].Mean = refitter.refit(b.table, b.state.scores[score], b.counter.rowsOf(n))
		}
		restoreOrder(t, &b.settings.Rule)
	}
	for i := range t {
		t[i].Mean *= b.settings.Rate
		b.Bytes += 220 + 6*int64(len(t[i].When.Codes))
	}
	b.Trees = append(b.Trees, t)
	// Each thread takes a part of the table, as leaves' rows would share lines of the cache.
	threads := b.counter.threadsFor(len(b.fitted))
	return work.Each(ctx, threads, threads, func(_, part int) error {
		for i, n := range nodes {
			if t[i].IsLeaf() {
				rows := b.counter.rowsOf(n)
				from, _ := slices.BinarySearch(rows, int32(part*b.table.Len()/threads))
				to, _ := slices.BinarySearch(rows, int32((part+1)*b.table.Len()/threads))
				b.state.add(score, rows[from:to], t[i].Mean)
				if part == 0 {
					b.state.add(score, b.counter.othersOf(n), t[i].Mean)
				}
			}
		}
		return nil
	})
}

// restoreOrder makes a tree monotone again after its answers were fitted anew.
func restoreOrder(t model.Tree, rule *split.Rule) {
	bounds := slices.Repeat([]split.Bounds{split.Unbounded}, len(t))
	for i := 0; i < len(t) && rule.Monotone != nil; i++ {
		t[i].Mean = bounds[i].Clamp(t[i].Mean)
		if !t[i].IsLeaf() {
			first, second, direction := i+1, int(t[i+1].End), int8(0)
			if t[second].When.HasNumbers() {
				direction = rule.Direction(int(t[i].Feature))
			}
			bounds[first], bounds[second] = bounds[i].Divide(direction, t[first].Mean, t[second].Mean)
		}
	}
}

// Scores appends the scores of those rows, which were fitted or held out, row by row.
func (b *Booster) Scores(scores []float64, rows []int32) []float64 {
	for _, row := range rows {
		for score := range b.Start {
			scores = append(scores, b.state.score(score, row))
		}
	}
	return scores
}

// Bytes estimates the memory that a booster takes, apart from its trees.
func Bytes(table *Table, scores, leaves, threads int) int64 {
	histograms := min(leaves, 1+(1<<20)/table.cells) + 2*threads + 2
	return int64(table.Len())*int64(8*scores+48) + 16*int64(histograms)*int64(table.cells)
}
