package score

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// shuffles is how often each column is shuffled.
const shuffles = 5

// A Loss is the score lost when one feature's column is shuffled.
type Loss struct {
	Feature      string
	Mean, Stddev float64
}

// Rows are the features that a model tests, encoded and in memory.
type Rows struct {
	model *tree.Model
	rows  [][]float64 // the tested features, and then the label and the weight
}

// Load reads the rows that have a label.
func Load(ctx context.Context, m *tree.Model, source data.Source, limits data.Limits) (*Rows, error) {
	labelled, err := NewLabelled(m, source)
	if err != nil {
		return nil, err
	}
	r, tested := &Rows{model: m}, m.Tested()
	return r, labelled.Each(ctx, func(row []float64, actual, weight float64) error {
		kept := make([]float64, 0, len(tested)+2)
		for _, feature := range tested {
			kept = append(kept, row[feature])
		}
		r.rows = append(r.rows, append(kept, actual, weight))
		if bytes := int64(len(r.rows)) * int64(8*len(tested)+80); !limits.Memory.Fits(bytes) {
			return limits.Memory.Refuse("more than", bytes)
		}
		return nil
	})
}

// Permutation gives each feature's loss, the largest first. The shuffles
// depend on the rows' content, not on their order.
func (r *Rows) Permutation(ctx context.Context, threads int) ([]Loss, error) {
	slices.SortFunc(r.rows, slices.Compare)
	whole, err := r.score(ctx, tree.None, nil)
	if err != nil {
		return nil, err
	}
	losses, tested := make([]Loss, len(r.model.Features)), r.model.Tested()
	for i := range losses {
		losses[i].Feature = r.model.Features[i].Name
	}
	err = work.Each(ctx, threads, len(tested), func(_, column int) error {
		lost := make([]float64, shuffles)
		for i := range lost {
			score, err := r.score(ctx, column, rand.New(rand.NewPCG(uint64(column), uint64(i))).Perm(len(r.rows)))
			if err != nil {
				return err
			}
			lost[i] = whole - score
		}
		loss := &losses[tested[column]]
		loss.Mean, loss.Stddev = MeanAndStddev(lost)
		return nil
	})
	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Compare(b.Mean, a.Mean) })
	return losses, err
}

// score is the model's score when row i takes one column from row from[i].
func (r *Rows) score(ctx context.Context, column int, from []int) (float64, error) {
	tally, vote, tested := NewTally(r.model), r.model.NewVote(), r.model.Tested()
	row := make([]float64, len(r.model.Features))
	for i, kept := range r.rows {
		if i%1024 == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		for j, feature := range tested {
			row[feature] = kept[j]
		}
		if from != nil {
			row[tested[column]] = r.rows[from[i]][column]
		}
		vote.Predict(row)
		tally.Add(kept[len(tested)], vote.Encoded(), kept[len(tested)+1])
	}
	return tally.Score(), nil
}
