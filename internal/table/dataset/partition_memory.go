package dataset

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A memoryPartition reorders a list of row numbers. Each node's stay ascending.
type memoryPartition struct {
	whole   Block
	threads int
	crew    *work.Crew
	rows    []int32
	spare   []int32 // a node uses its own range of it
	others  []int32 // the rows that were not picked
}

func newMemoryPartition(space *spill.Space, b *Binned, whole *spill.Block) (Partition, error) {
	if err := space.Memory.Reserve(8 * int64(whole.Len)); err != nil {
		return nil, err
	}
	p := &memoryPartition{whole: Block{Block: whole, Codes: b.Codes(whole)}, threads: space.Threads, crew: &space.Crew}
	p.rows, p.spare = make([]int32, whole.Len), make([]int32, whole.Len)
	return p, nil
}

func (p *memoryPartition) Start(rows int, pick Pick) {
	p.rows = p.rows[:rows]
	if pick == nil {
		for row := range p.rows {
			p.rows[row] = int32(row)
		}
		return
	}
	var picked []int32
	picked, p.others = pick(0, p.whole.Len)
	copy(p.rows, picked)
}

func (p *memoryPartition) Blocks(_ context.Context, _ int, node Node, _ ...int) iter.Seq[Block] {
	return func(yield func(Block) bool) { yield(Block{p.whole.Block, p.whole.Codes, p.rows[node.Start:node.End]}) }
}

func (p *memoryPartition) Divide(_ context.Context, _ int, node Node, s Split, branches []Range) {
	rows, spare := p.rows[node.Start:node.End], p.spare[node.Start:node.End]
	if len(branches) == 2 {
		p.whole.Codes.halve(s, rows, spare)
		return
	}
	next := convert(branches, func(r Range) int { return r.Start })
	copy(spare, rows)
	for _, row := range spare {
		branch := s.Branches[p.whole.Codes.At(row, s.Feature)]
		p.rows[next[branch]] = row
		next[branch]++
	}
}

// threadsFor gives each thread at least that many of the rows.
func (p *memoryPartition) threadsFor(rows, each int) int { return max(1, min(p.threads, rows/each)) }

// Halve has each thread sift a piece of the rows, and then joins the pieces.
func (p *memoryPartition) Halve(ctx context.Context, node Node, s Split) (inFront int, err error) {
	rows, spare := p.rows[node.Start:node.End], p.spare[node.Start:node.End]
	pieces := p.threadsFor(len(rows), 1<<12)
	if pieces == 1 {
		return p.whole.Codes.halve(s, rows, spare), nil
	}
	fronts, start := make([]int, pieces), func(piece int) int { return piece * len(rows) / pieces }
	err = p.crew.Each(ctx, pieces, pieces, func(_, piece int) error {
		fronts[piece] = p.whole.Codes.sift(s, rows[start(piece):start(piece+1)], spare[start(piece):])
		return nil
	})
	for piece, front := range fronts {
		inFront += copy(rows[inFront:], rows[start(piece):][:front])
	}
	at := inFront
	for piece, front := range fronts {
		at += copy(rows[at:], spare[start(piece):start(piece+1)-front])
	}
	return inFront, err
}

// Route knows the picked rows of each leaf already. It gives the threads stretches of
// the row numbers, as different leaves' rows would share lines of the cache.
func (p *memoryPartition) Route(ctx context.Context, tree Forks, _ Block, visit func(leaf int, rows []int32)) error {
	const cachedRows = 1 << 14 // so that a stretch is still in the cache for its next leaf
	threads := p.threadsFor(p.whole.Len, 1<<12)
	stretches := threads * (1 + p.whole.Len/(threads*cachedRows))
	return p.crew.Each(ctx, threads, stretches, func(_, stretch int) error {
		within := func(rows []int32) []int32 {
			from, _ := slices.BinarySearch(rows, int32(stretch*p.whole.Len/stretches))
			to, _ := slices.BinarySearch(rows, int32((stretch+1)*p.whole.Len/stretches))
			return rows[from:to]
		}
		for i := range tree {
			if tree[i].IsLeaf() {
				visit(i, within(p.rows[tree[i].Start:tree[i].End]))
			}
		}
		if len(p.others) > 0 {
			tree.Route(p.whole.Codes, within(p.others), visit)
		}
		return nil
	})
}
