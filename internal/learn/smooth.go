package learn

import (
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/prune"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
)

// choosesSmoothing reports whether the option "smooth" is left to auto.
func (j *Job) choosesSmoothing() bool {
	return j.Options.Smooth == nil && j.Options.Algorithm == auto && j.evidence >= textbookRows
}

// finish smooths a model's trees, and notes a single tree's score and the options that give it again.
func (j *Job) finish(m *model.Model, settings treeSettings) (err error) {
	shares := int64(0)
	for _, t := range m.Trees {
		shares += int64(len(t)) * int64(len(m.Label.Categories))
	}
	o := settings.chosen()
	if o.Smooth == nil && j.choosesSmoothing() {
		o.Smooth = new(0.0)
		if shares <= model.MostShares {
			o.Smooth = new(prune.SuitableSmoothing(m.Trees[0], m.Header, j.weighing.Unit))
		}
	}
	var rawMeans []float64
	for i := 0; m.IsRegression() && i < len(m.Trees[0]); i++ {
		rawMeans = append(rawMeans, m.Trees[0][i].Mean)
	}
	if smooth := valueOr(o.Smooth, 0); smooth > 0 {
		if shares > model.MostShares {
			return fmt.Errorf(`option "smooth" gives every node a share of every class, which is %d here, and the limit is %d; leave it out, or lower "max_leaves" or "trees"`,
				shares, model.MostShares)
		}
		if err := j.Limits.Memory.Check(j.bytes + 8*shares); err != nil {
			return err
		}
		for _, t := range m.Trees {
			prune.Smooth(t, m.Header, smooth)
		}
		if !m.IsRegression() {
			m.Smooth = smooth
		}
	}
	if m.Combine == model.One {
		m.Report.TrainingScore = score.OfLeaves(m, rawMeans)
	}
	m.Report.Options, err = o.MarshalJSON()
	return err
}
