package predict

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// boosted is the voting that adds the trees up to scores, and passes those through a link.
type boosted struct {
	*Model
	model.Boosted
	byShares
	categories []int // the categorical ones among the tested features

	// These are made when they are first needed.
	masks    func() *masks
	rowMasks func() *rowMasks
	walked   atomic.Int64 // the rows that have been scored without them
}

func newBoosted(m *Model, kind model.Boosted) *boosted {
	e := &boosted{Model: m, Boosted: kind, masks: sync.OnceValue(func() *masks { return m.newMasks(len(kind.Start)) })}
	e.categories = slices.DeleteFunc(slices.Clone(m.Tested), func(feature int) bool { return m.Features[feature].Kind != schema.Categorical })
	e.rowMasks = sync.OnceValue(func() *rowMasks { return e.masks().forOneRow(m.Trees) })
	return e
}

func (e *boosted) sums() int     { return len(e.Start) }
func (*boosted) placesKept() int { return 1 }

// bytes are those of the masks.
func (e *boosted) bytes() (bytes int) {
	const perSplit, perFeature, perLookup = 144, 128, 1024
	for _, t := range e.Trees {
		bytes += perSplit*len(t.splits) + perFeature*min(len(t.splits), len(e.Tested)) + perLookup*len(t.lookups)
	}
	return bytes
}

// A scorer adds all trees to the scores of one row, or of a batch. Each adds them in their order, so the sums are the same to the last bit.
type scorer interface {
	addRow(v *Vote, row []float64)
	addBatch(b *Batch)
}

// scorerFor walks the trees until enough rows have been scored, counting these. Making the masks costs about as much as that.
func (e *boosted) scorerFor(rows int) scorer {
	const manyRows = 128
	if e.walked.Load() >= manyRows || e.walked.Add(int64(rows)) >= manyRows {
		return byMasks{e}
	}
	return byWalking{e}
}

type (
	byWalking struct{ *boosted }
	byMasks   struct{ *boosted }
)

func (e byWalking) addRow(v *Vote, row []float64) {
	for i, t := range e.Trees {
		v.sums[i%len(v.sums)] += t.valueOf(row)
	}
}

func (e byWalking) addBatch(b *Batch) {
	b.findKeys()
	for i := range e.Trees {
		e.walk(b, i)
	}
}

func (e byMasks) addRow(v *Vote, row []float64) { e.rowMasks().add(v, e.Trees, row) }

func (e *boosted) predict(v *Vote, row []float64) {
	e.ReadUnknowns(e.Header, e.categories, row)
	copy(v.sums, e.Start)
	e.scorerFor(1).addRow(v, row)
	e.link(v)
}

func (e *boosted) link(v *Vote) {
	v.voters, v.linked = len(e.Trees), slices.Grow(v.linked[:0], e.answers())[:e.answers()]
	e.answer(v.row, v.sums, v.linked)
}

// answers is how many numbers the link gives for a row.
func (e *boosted) answers() int { return max(1, len(e.Label.Categories)) }

// answer turns a row's scores into its number, or each class's probability.
func (e *boosted) answer(row, scores, into []float64) {
	if e.Link.Apply(scores, into); e.Forecast != nil {
		into[0] = e.Forecast.Number(row, scores[0])
	}
}

func (e *boosted) route(b *Batch) {
	for row := range b.rows {
		e.ReadUnknowns(e.Header, e.categories, b.Row(row))
		copy(b.sums[row*len(e.Start):], e.Start)
	}
	e.scorerFor(b.rows).addBatch(b)
	scores, answers := len(e.Start), e.answers()
	b.linked = slices.Grow(b.linked[:0], b.rows*answers)[:b.rows*answers]
	for row := range b.rows { // here, as the thread that reads the rows has more to do
		e.answer(b.Row(row), b.sums[row*scores:][:scores], b.linked[row*answers:][:answers])
	}
}

func (e byMasks) addBatch(b *Batch) {
	ms := e.masks()
	if ms.hasLargeTrees {
		b.findKeys()
	}
	b.bins.find(ms.binnings, b.values, b.rows)
	var room [rowsAtOnce]words
	for i := range ms.blocks {
		if block := &ms.blocks[i]; block.trees == nil {
			e.walk(b, block.first)
		} else {
			block.add(b.sums, len(e.Start), b.bins, room[:])
		}
	}
}

// walk adds one tree without masks.
func (e *boosted) walk(b *Batch, tree int) {
	t, scores := e.Trees[tree], len(e.Start)
	b.route(t, b.places[:b.rows])
	for row, at := range b.places[:b.rows] {
		b.sums[row*scores+tree%scores] += t.values[t.Node(at)]
	}
}

func (e *boosted) fill(v *Vote, b *Batch, row int) {
	copy(v.sums, b.sums[row*len(v.sums):])
	v.voters, v.linked = len(e.Trees), append(v.linked[:0], b.linked[row*e.answers():][:e.answers()]...)
}

func (*boosted) number(v *Vote) float64           { return v.linked[0] }
func (*boosted) share(v *Vote, class int) float64 { return v.linked[class] }

// Reproducibly is Encoded with the same bits on every processor, as a figure that is stored in a model needs.
func (v *Vote) Reproducibly() float64 {
	if e, ok := v.model.voting.(*boosted); ok && e.Link == model.Log {
		return info.Exp(v.sums[0])
	}
	return v.Encoded()
}
