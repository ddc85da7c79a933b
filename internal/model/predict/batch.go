package predict

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A Batch takes many rows down each tree together, a level at a time. One row
// must wait for each node to come from memory before it knows the next; the
// rows of a batch wait at the same time.
type Batch struct {
	model   *Model
	rows    int
	values  []float64 // the encoded rows, end to end
	keys    []uint64  // of the values
	bins    bins      // of the values, for masks
	places  []Place   // for each tree, where each row ended
	sums    []float64 // for each row, as in a Vote
	linked  []float64 // likewise
	stops   []int32   // likewise
	moving  []traveller
	touched int32 // see prefetch
}

// A traveller is a row on its way down a tree.
type traveller struct {
	row int32
	at  Place
}

// batchRows is the size of a batch that stays in the processor's cache.
func (m *Model) batchRows() int {
	const mostRows, mostValues, mostPlaces = 1 << 10, 1 << 16, 1 << 20
	return max(1, min(mostRows, mostValues/max(1, len(m.Features), m.voting.sums()), mostPlaces/m.voting.placesKept()))
}

func (m *Model) newBatch(rows int) *Batch {
	width := len(m.Features)
	return &Batch{
		model: m, values: make([]float64, rows*width), keys: make([]uint64, rows*width),
		places: make([]Place, rows*m.voting.placesKept()), moving: make([]traveller, rows),
		sums: make([]float64, rows*m.voting.sums()), stops: make([]int32, rows),
	}
}

// Capacity is the most rows that the batch holds.
func (b *Batch) Capacity() int { return len(b.moving) }

// Row is the space for row i's encoded features.
func (b *Batch) Row(i int) []float64 {
	width := len(b.model.Features)
	return b.values[i*width : (i+1)*width]
}

// Route takes the first rows down every tree.
func (b *Batch) Route(rows int) {
	b.rows = rows
	b.model.voting.route(b)
}

func (b *Batch) findKeys() {
	width := len(b.model.Features)
	for _, feature := range b.model.Tested {
		isCategory := b.model.Features[feature].Kind == schema.Categorical
		for i := feature; i < b.rows*width; i += width {
			b.keys[i] = keyOf(b.values[i], isCategory)
		}
	}
}

// cachedNodes is the size of a tree that stays in the cache by itself.
const cachedNodes = 1 << 13

// prefetch brings the next splits into the cache. In so short a loop many misses
// overlap. The sum only keeps the compiler from dropping the reads.
func prefetch(splits []split, moving []traveller) (sum int32) {
	for _, m := range moving {
		sum += splits[m.at].node
	}
	return sum
}

func (b *Batch) route(t *Tree, places []Place) {
	moving, keys, splits, width := b.moving[:len(places)], b.keys, t.splits, len(b.model.Features)
	for row := range places {
		places[row], moving[row] = t.root(), traveller{int32(row), 0}
	}
	for len(moving) > 0 && len(splits) > 0 {
		if len(splits) > cachedNodes {
			b.touched += prefetch(splits, moving)
		}
		still := 0
		for _, m := range moving {
			s := &splits[m.at]
			cell := int(m.row)*width + int(s.feature)
			key := keys[cell]
			m.at = s.next[s.branch(key)]
			if !s.isUsual(key) {
				var found bool
				if m.at, found = t.follow(s, b.values[cell]); !found {
					continue
				}
			}
			// Written always and kept only at a split, which spares a jump.
			places[m.row], moving[still] = m.at, m
			still += int(m.at.splits())
		}
		moving = moving[:still]
	}
}

// Vote fills v with the answer for a row that has been routed.
func (b *Batch) Vote(v *Vote, row int) {
	v.row, v.voters, v.stops, v.class = b.Row(row), 0, 0, model.None
	b.model.voting.fill(v, b, row)
}

// InBatches routes n rows that are in memory, on several threads. fill encodes
// row i, and visit is given each batch with the number of its first row.
func (m *Model) InBatches(ctx context.Context, threads, n int, fill func(i int, row []float64), visit func(b *Batch, first, rows int)) error {
	batches, size := make([]*Batch, threads), max(1, min(n, m.batchRows()))
	return work.Each(ctx, threads, (n+size-1)/size, func(worker, number int) error {
		if batches[worker] == nil {
			batches[worker] = m.newBatch(size)
		}
		b, first := batches[worker], number*size
		rows := min(size, n-first)
		for i := range rows {
			fill(first+i, b.Row(i))
		}
		b.Route(rows)
		visit(b, first, rows)
		return nil
	})
}

// Answers predicts n rows that are in memory, as [Vote.Encoded] does.
func (m *Model) Answers(ctx context.Context, threads, n int, fill func(i int, row []float64)) ([]float64, error) {
	answers := make([]float64, n)
	return answers, m.InBatches(ctx, threads, n, fill, func(b *Batch, first, rows int) {
		vote := m.NewVote()
		for i := range rows {
			b.Vote(vote, i)
			answers[first+i] = vote.Encoded()
		}
	})
}
