package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// shuffles is how often each column is shuffled.
const shuffles = 5

// A Loss is how much worse a metric gets when one feature's column is shuffled.
type Loss struct {
	Feature      string
	Mean, Stddev float64
}

// A Permuter has rows in memory, so that it can shuffle one feature at a time among them.
type Permuter struct {
	Warnings []string

	model   *predict.Model
	classes []value.Value
	rows    [][]float64 // the tested features, and then the label and the weight
}

// Load reads the rows that have a label.
func Load(m *predict.Model, source stream.Source, limits budget.Limits) (*Permuter, error) {
	rows, err := labelled(m, source, nil)
	r, row := &Permuter{model: m}, make([]float64, len(m.Features))
	for err == nil {
		var outcome schema.Outcome
		if err = rows.Read(row, &outcome); err != nil {
			break
		}
		kept := make([]float64, 0, len(m.Tested)+2)
		for _, feature := range m.Tested {
			kept = append(kept, row[feature])
		}
		r.rows = append(r.rows, append(kept, outcome.Actual, outcome.Weight))
		err = limits.Memory.GrowTo(int64(len(r.rows)) * int64(8*len(kept)+100))
	}
	if err != io.EOF {
		return nil, err
	} else if len(r.rows) == 0 {
		return nil, errNoRows
	}
	r.Warnings, r.classes = rows.Warnings(), rows.Classes
	return r, nil
}

// Permutation gives each plain column's loss, the largest first. What is derived from it moves with it. The shuffles
// depend on the rows' content, not on their order.
func (r *Permuter) Permutation(ctx context.Context, threads int, metric metrics.Metric) ([]Loss, error) {
	slices.SortFunc(r.rows, slices.Compare)
	unshuffled, err := r.evaluate(ctx, metric, model.None, nil)
	if err != nil {
		return nil, err
	}
	whole := metric.Of(unshuffled)
	if unshuffled.Rows == 1 && math.IsNaN(whole) && metric.Name == "r2" {
		metric.Of, whole = (*metrics.Evaluation).Score, unshuffled.Score() // as one row cannot be shuffled, nothing is lost
	} else if math.IsNaN(whole) {
		return nil, fmt.Errorf(`the rows %s, so they have no %s; choose another "metric"`, metric.Lacking, metric.Name)
	}
	losses, tested := make([]Loss, len(r.model.Columns())), r.model.TestedColumns()
	for i := range losses {
		losses[i].Feature = r.model.Features[i].Name
	}
	err = work.Each(ctx, threads, len(tested), func(_, column int) error {
		lost := make([]float64, shuffles)
		for i := range lost {
			shuffled, err := r.evaluate(ctx, metric, tested[column], rand.New(rand.NewPCG(uint64(column), uint64(i))).Perm(len(r.rows)))
			if err != nil {
				return err
			}
			lost[i] = whole - metric.Of(shuffled)
			if metric.IsLoss {
				lost[i] = 0 - lost[i]
			}
		}
		loss := &losses[tested[column]]
		loss.Mean, loss.Stddev = metrics.MeanAndStddev(lost)
		return nil
	})
	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Compare(b.Mean, a.Mean) })
	return losses, err
}

// SuitableMetric names one that can tell what matters. That is accuracy or R², unless the model gives
// a quantile, or always guessing one class is right about as often as the model.
func (r *Permuter) SuitableMetric(ctx context.Context) (string, error) {
	const rare, fewErrors = 0.05, 0.1
	if r.model.Aim().Quantile != nil {
		return "pinball", nil
	} else if r.model.IsRegression() {
		return "r2", nil
	}
	e, err := r.evaluate(ctx, metrics.Metric{}, model.None, nil)
	if err != nil {
		return "", err
	}
	cells := e.Confusion()
	hasOneClass := cells[0].Actual == cells[len(cells)-1].Actual
	if !hasOneClass && (1-e.Baseline() < rare || e.Score()-e.Baseline() < fewErrors*(1-e.Baseline())) {
		return "auc", nil
	}
	return "accuracy", nil
}

// evaluate judges the model when row i takes one column from row from[i].
func (r *Permuter) evaluate(ctx context.Context, metric metrics.Metric, column int, from []int) (*metrics.Evaluation, error) {
	tested, e, vote := r.model.Tested, metrics.NewEvaluation(r.model.Header, metric.NeedsProbabilities), r.model.NewVote()
	e.Classes = r.classes
	return e, r.model.InBatches(ctx, 1, len(r.rows), func(i int, row []float64) {
		for j, feature := range tested {
			row[feature] = r.rows[i][j]
			if r.model.ColumnOf(feature) == column {
				row[feature] = r.rows[from[i]][j]
			}
		}
		r.model.RefillForecast(row)
	}, func(b *predict.Batch, first, rows int) {
		for i, kept := range r.rows[first:][:rows] {
			b.Vote(vote, i)
			e.Add(vote, schema.Outcome{Actual: kept[len(tested)], Weight: kept[len(tested)+1]})
		}
	})
}
