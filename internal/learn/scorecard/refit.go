package scorecard

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// refit moves the points of a draft to what all rows say, by Newton's method. If the teachers have seen all rows,
// their caution is worth keeping, so the points only move where the rows differ from them far beyond luck.
func (f *fitting) refit(ctx context.Context, d *draft, isOfSample bool) {
	const steps, timesLuck = 2, 4
	n, features := 1+len(d.rules), len(f.Rows.Features)
	for range steps {
		matrix := slices.Collect(slices.Chunk(make([]float64, n*(n+1)), n+1))
		one, held := &sample{bins: slices.Collect(slices.Chunk(make([]uint16, features), 1))}, make([]int, 0, n)
		var squares, saved float64
		for batch := range f.rows.Batches(ctx, dataset.WholeRows) {
			_, rows := batch.Span()
			for row := range rows {
				for feature := range features {
					one.bins[feature][0] = uint16(dataset.BinOf(batch, row, feature))
				}
				score := d.start
				held = append(held[:0], 0)
				for i, r := range d.rules {
					if r.holds(one, 0) {
						score, held = score+d.scores[i], append(held, 1+i)
					}
				}
				o := batch.Outcome(row)
				residual, curvature := f.loss.derivatives(o.Actual/f.Scale, score)
				squares += residual * residual * o.Weight / f.Weighing.Unit
				for k, a := range held {
					matrix[a][n] += residual * o.Weight / f.Weighing.Unit
					for _, b := range held[:k+1] {
						matrix[a][b] += curvature * o.Weight / f.Weighing.Unit
					}
				}
			}
		}
		luck, gradient := squares/matrix[0][0]*float64(n)*f.Rows.Inflation(), make([]float64, n)
		for a := range matrix {
			gradient[a] = matrix[a][n]
			for b := range a {
				matrix[b][a] = matrix[a][b]
			}
			matrix[a][a] += priorRows * f.usualCurvature
		}
		e := eliminationOf(matrix)
		for a := range gradient {
			saved += gradient[a] * e.coefficient(a)
		}
		if !isOfSample && !(saved > timesLuck*luck) {
			return
		}
		moved := func(i int) float64 { return max(-f.loss.longestStep(), min(e.coefficient(i), f.loss.longestStep())) }
		d.start += moved(0)
		for i, r := range d.rules {
			if d.scores[i] += moved(1 + i); f.isAgainstDirection(r, d.scores[i]) {
				d.scores[i] = 0
			}
		}
	}
}
