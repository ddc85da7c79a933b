package evaluate

import (
	"cmp"
	"context"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// shuffles is how often each column is shuffled.
const shuffles = 5

// A Loss is the score lost when one feature's column is shuffled.
type Loss struct {
	Feature      string
	Mean, Stddev float64
}

// A Permuter has rows in memory, so that it can shuffle one feature at a time among them.
type Permuter struct {
	Warnings []string

	model *predict.Model
	rows  [][]float64 // the tested features, and then the label and the weight
}

// Load reads the rows that have a label.
func Load(m *predict.Model, source stream.Source, limits budget.Limits) (*Permuter, error) {
	rows, err := labelled(m, source)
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
	r.Warnings = rows.Warnings()
	return r, nil
}

// Permutation gives each plain column's loss, the largest first. What is derived from it moves with it. The shuffles
// depend on the rows' content, not on their order.
func (r *Permuter) Permutation(ctx context.Context, threads int) ([]Loss, error) {
	slices.SortFunc(r.rows, slices.Compare)
	whole, err := r.score(ctx, model.None, nil)
	if err != nil {
		return nil, err
	}
	losses, tested := make([]Loss, len(r.model.Columns())), r.model.TestedColumns()
	for i := range losses {
		losses[i].Feature = r.model.Features[i].Name
	}
	err = work.Each(ctx, threads, len(tested), func(_, column int) error {
		lost := make([]float64, shuffles)
		for i := range lost {
			score, err := r.score(ctx, tested[column], rand.New(rand.NewPCG(uint64(column), uint64(i))).Perm(len(r.rows)))
			if err != nil {
				return err
			}
			lost[i] = whole - score
		}
		loss := &losses[tested[column]]
		loss.Mean, loss.Stddev = metrics.MeanAndStddev(lost)
		return nil
	})
	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Compare(b.Mean, a.Mean) })
	return losses, err
}

// score is the model's score when row i takes one column from row from[i].
func (r *Permuter) score(ctx context.Context, column int, from []int) (float64, error) {
	tested := r.model.Tested
	answers, err := r.model.Answers(ctx, 1, len(r.rows), func(i int, row []float64) {
		for j, feature := range tested {
			row[feature] = r.rows[i][j]
			if r.model.ColumnOf(feature) == column {
				row[feature] = r.rows[from[i]][j]
			}
		}
	})
	tally := metrics.NewTally(r.model.Header)
	for i, kept := range r.rows {
		tally.Add(kept[len(tested)], answers[i], kept[len(tested)+1])
	}
	return tally.Score(), err
}
