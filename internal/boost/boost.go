// Package boost is gradient boosting on histograms.
//
// A [Booster] starts every row from the best constant. Each round it takes the
// gradient of the [Loss] at each row's score, grows a tree that steps against
// it, and adds that tree to the scores. The tree is grown by package grow,
// through the binned Splitter: counter.go counts gradients, and choose.go picks
// a split from them. The rows and their scores are in memory.go or file.go.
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

	store   store
	counter *counter
	chooser *chooser

	heldOut []int32
}

// A store keeps a booster's rows and their scores, and counts their gradients.
type store interface {
	binned.Counter[histogram]
	// startRound draws the rows that the round's trees see.
	startRound(ctx context.Context, seed uint64) error
	startTree(ctx context.Context, growing *grow.Settings, score int) error
	// errors are those of a node's rows.
	errors(ctx context.Context, n *node, score int) residuals
	// add adds a tree's answers to the scores of all rows.
	add(ctx context.Context, t model.Tree, nodes []*node, score int) error
	// appendScores lists the scores of rows, row by row. On file the rows must ascend.
	appendScores(ctx context.Context, scores []float64, rows []int32) []float64
}

// New starts a booster that fits some of a table's rows, and keeps the scores of
// others too. Both lists are in an order that the rows' content decides. On file,
// fitted is nil: all rows are fitted that are not held out.
func New(ctx context.Context, table *Table, loss Loss, fitted, heldOut []int32, settings Settings) *Booster {
	b := &Booster{table: table, loss: loss, settings: settings, heldOut: heldOut}
	b.counter = newCounter(table, &b.settings)
	b.chooser = newChooser(b.counter)
	if table.file == nil {
		b.Start = loss.start(table, table.part(fitted))
		b.store = newMemoryStore(b, fitted)
	} else {
		b.Start = loss.start(table, table.windows(ctx, heldOut))
		b.store = newFileStore(b)
	}
	return b
}

// Round adds a tree to each score.
func (b *Booster) Round(ctx context.Context) error {
	seed := data.Mix(b.settings.Seed, uint64(b.rounds))
	b.rounds++
	if err := b.store.startRound(ctx, seed); err != nil {
		return err
	}
	for score := range b.Start {
		settings := b.settings.Settings
		settings.Seed = data.Mix(seed, uint64(score))
		if err := b.store.startTree(ctx, &settings, score); err != nil {
			return err
		}
		t, err := grow.Tree(ctx, binned.NewSplitter(b.store, b.chooser, 1, binned.RoomIn(settings.Limits.Memory)), &settings)
		if err != nil {
			return err
		}
		if err := b.add(ctx, t, score); err != nil {
			return err
		}
	}
	return nil
}

// isDrawn reports whether a round sees the row at a place.
func (s *Settings) isDrawn(seed uint64, place int32) bool {
	return s.Subsample >= 1 || data.Mix(seed, uint64(place))>>1 < uint64(s.Subsample*(1<<63))
}

// add gives a grown tree its answers, and adds them to the rows' scores.
func (b *Booster) add(ctx context.Context, t model.Tree, score int) error {
	nodes := b.counter.root.preorder()
	if refitter, ok := b.loss.(refitter); ok {
		for i, n := range nodes {
			t[i].Mean = refitter.refit(b.table, b.store.errors(ctx, n, score))
		}
		restoreOrder(t, &b.settings.Rule)
	}
	for i := range t {
		t[i].Mean *= b.settings.Rate
		b.Bytes += 220 + 6*int64(len(t[i].When.Codes))
	}
	b.Trees = append(b.Trees, t)
	return b.store.add(ctx, t, nodes, score)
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
// On file the rows must ascend.
func (b *Booster) Scores(ctx context.Context, scores []float64, rows []int32) []float64 {
	return b.store.appendScores(ctx, scores, rows)
}

// Bytes estimates the memory that a booster takes, apart from its trees.
func Bytes(table *Table, scores, leaves int, limits data.Limits) int64 {
	histograms := min(leaves, 1+binned.RoomIn(limits.Memory).Kept/table.cells) + 2*limits.Threads + 2
	rows := int64(table.Len()) * int64(8*scores+48)
	if table.file != nil {
		rows = min(2*rows, 6*int64(table.Space.BlockBytes))
	}
	return rows + 16*int64(histograms)*int64(table.cells)
}
