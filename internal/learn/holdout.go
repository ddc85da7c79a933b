package learn

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/pushdown"
	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"
)

// A holdout grows trees without one fold of the rows, and shows where that fold's rows end.
type holdout interface {
	// without is valid until the next call.
	without(ctx context.Context, f fold) (grow.Rows, error)
	// reach is for the fold that was last left out.
	reach(ctx context.Context, t model.Tree, visit func(arrival)) error
}

// An arrival is held-out rows that end at one node, and are of one class or have one mean.
type arrival struct {
	node int
	data.Outcome
	spread float64 // of their scaled numbers: the weighted squares around that mean
}

// A memoryHoldout is for rows in memory.
type memoryHoldout struct {
	*Job
	rows, heldOut []int32
	all, drawn    grow.Sample
}

func (h *memoryHoldout) without(ctx context.Context, f fold) (_ grow.Rows, err error) {
	h.heldOut = h.inFold(h.rows, h.foldsOf(ctx, h.rows, f.of, f.shuffle), f.number)
	h.drawn, err = h.all.Draw(ctx, h.Job.without(h.rows, h.heldOut), h.Limits.Threads, h.drawn)
	return h.drawn, err
}

func (h *memoryHoldout) reach(_ context.Context, t model.Tree, visit func(arrival)) error {
	values := h.Table.Row
	if bins, ok := h.all.(interface{ Values(int, []float64) }); ok {
		values = bins.Values // which are all that a file has
	}
	compact, x := predict.CompileTree(h.Header(), t), make([]float64, len(h.Table.Features))
	for _, row := range h.heldOut {
		values(int(row), x)
		visit(arrival{node: compact.Node(compact.Reach(x)), Outcome: h.Table.Outcome(row)})
	}
	return nil
}

// A fileHoldout is for rows on file.
type fileHoldout struct {
	*Job
	isHeldOut func(place int) bool
	drawn     *binned.File
}

func (h *fileHoldout) without(ctx context.Context, f fold) (grow.Rows, error) {
	foldOf := h.foldsOf(ctx, nil, f.of, f.shuffle)
	h.isHeldOut = func(place int) bool { return foldOf(place) == f.number }
	h.drawn = h.file.Without(ctx, h.isHeldOut, h.drawn)
	return h.drawn, nil
}

func (h *fileHoldout) reach(ctx context.Context, t model.Tree, visit func(arrival)) error {
	compact, x := predict.CompileTree(h.Header(), t), make([]float64, len(h.Table.Features))
	for b := range h.file.Blocks(ctx, new(spill.Block), 0, h.file.Len) {
		for row := range b.Len {
			if h.isHeldOut(b.Start + row) {
				h.file.Values(b, row, x)
				visit(arrival{node: compact.Node(compact.Reach(x)), Outcome: h.file.Outcome(b, row)})
			}
		}
	}
	return nil
}

// A remoteHoldout is for rows that stay with their engine.
type remoteHoldout struct {
	*Job
	fold pushdown.Fold
}

func (h *remoteHoldout) without(_ context.Context, f fold) (grow.Rows, error) {
	h.fold = pushdown.Fold{Number: f.number, Of: f.of, Seed: data.Mix(uint64(h.Options.Seed), f.shuffle)}
	return h.away.Without(h.fold), nil
}

func (h *remoteHoldout) reach(ctx context.Context, t model.Tree, visit func(arrival)) error {
	return h.away.Reach(ctx, h.fold, t, h.labelScale, func(node int, o data.Outcome, spread float64) { visit(arrival{node, o, spread}) })
}
