package explain

import (
	"context"
	"fmt"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
)

// A batchSum is what some consecutive rows add to the mean answers.
type batchSum struct {
	first, rows int
	sums        []float64
	shares      []model.Count // scratch space
}

// count adds a part of a vote to the sums from one on.
func (b *batchSum) count(m *predict.Model, at int, part float64, vote *predict.Vote) {
	if m.IsRegression() {
		b.sums[at] += part * vote.Encoded()
		return
	}
	b.shares = vote.AppendShares(b.shares[:0])
	for _, share := range b.shares {
		b.sums[at+int(share.Class)] += part * share.Support
	}
}

// means adds up batches in the order of their rows, so that threads change no digit.
type means struct {
	lock    sync.Mutex
	values  []float64
	rows    int               // that have been added
	waiting map[int]*batchSum // by their first row
}

func newMeans(n int) *means { return &means{values: make([]float64, n), waiting: map[int]*batchSum{}} }

func (m *means) add(b *batchSum) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.waiting[b.first] = b
	for next := m.waiting[m.rows]; next != nil; next = m.waiting[m.rows] {
		for i, sum := range next.sums {
			m.values[i] += sum
		}
		delete(m.waiting, m.rows)
		m.rows += next.rows
	}
}

// answers is how many numbers an answer has.
func (r *Background) answers() int { return max(1, len(r.model.Label.Categories)) }

// meanAnswers scores every row, once it has been changed.
func (r *Background) meanAnswers(ctx context.Context, threads int, change func(row []float64)) ([]float64, error) {
	m, total, all := r.model, info.Total(r.weights), newMeans(r.answers())
	return all.values, m.InBatches(ctx, threads, r.Len(), func(i int, row []float64) {
		r.fill(i, row)
		change(row)
		m.RefillForecast(row)
	}, func(b *predict.Batch, first, rows int) {
		vote, own := m.NewVote(), &batchSum{first: first, rows: rows, sums: make([]float64, r.answers())}
		for i := range rows {
			b.Vote(vote, i)
			own.count(m, 0, r.weights[first+i]/total, vote)
		}
		all.add(own)
	})
}

// sweep gives all points their answers in one pass over the rows.
func (r *Background) sweep(ctx context.Context, threads int, sweep *predict.Sweep, points []Point) error {
	const batchRows = 256
	m, total, answers := r.model, info.Total(r.weights), r.answers()
	all, width := newMeans(len(points)*answers), len(m.Features)
	for i := range points {
		points[i].Answers = all.values[i*answers:][:answers]
	}
	values := make([][]float64, threads)
	return work.Each(ctx, threads, (r.Len()+batchRows-1)/batchRows, func(thread, batch int) error {
		own := &batchSum{first: batch * batchRows, rows: min(batchRows, r.Len()-batch*batchRows), sums: make([]float64, len(all.values))}
		work.Phase(ctx, fmt.Sprintf("trying %d values on row %d", len(points), own.first))
		if values[thread] == nil {
			values[thread] = make([]float64, batchRows*width)
		}
		for i := range own.rows {
			r.fill(own.first+i, values[thread][i*width:])
		}
		sweep.Vote(values[thread][:own.rows*width], func(row, setting int, vote *predict.Vote) {
			own.count(m, setting*answers, r.weights[own.first+row]/total, vote)
		})
		all.add(own)
		return nil
	})
}
