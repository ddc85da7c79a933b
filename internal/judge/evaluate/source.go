// Package evaluate runs a model on rows whose labels are known, and hands its answers to
// package metrics. The rows are a source's, or a dataset's.
package evaluate

import (
	"errors"
	"io"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

var errNoRows = errors.New("no rows to judge by: the source is empty, or every label is NULL")

// labelled starts reading a source as a model needs it.
func labelled(m *predict.Model, source stream.Source) (*schema.Labelled, error) {
	binding, err := m.Bind(stream.NamesOf(source))
	if err != nil {
		return nil, err
	}
	return schema.NewLabelled(source, binding, &m.Label, m.WeightColumn())
}

// Each predicts every row that has a label, and says which labels it met.
// If see is not nil, it is shown each row's tested features as they are read.
func Each(m *predict.Model, source stream.Source, see func(row []float64, weight float64), visit func(*predict.Vote, schema.Outcome)) (*schema.Labelled, error) {
	rows, err := labelled(m, source)
	if err != nil {
		return nil, err
	}
	answers := predict.NewStream(m, func(row []float64, o *schema.Outcome) error {
		err := rows.Read(row, o)
		if err == nil && see != nil {
			see(row, o.Weight)
		}
		return err
	})
	for count := 0; ; count++ {
		switch vote, outcome, err := answers.Next(); {
		case err == nil:
			visit(vote, *outcome)
		case err != io.EOF:
			return nil, err
		case count == 0:
			return nil, errNoRows
		default:
			return rows, nil
		}
	}
}

// Source sums up a model's answers for every row that has a label.
func Source(m *predict.Model, source stream.Source, withProbabilities bool) (*metrics.Evaluation, error) {
	e := metrics.NewEvaluation(m.Header, withProbabilities)
	rows, err := Each(m, source, nil, e.Add)
	if err != nil {
		return nil, err
	}
	e.Classes, e.Warnings = rows.Classes, rows.Warnings()
	return e, nil
}

// Thresholds is every cut-off of a class's probability.
func Thresholds(m *predict.Model, source stream.Source, class int) (curve metrics.Curve, warnings []string, err error) {
	var ranking metrics.Ranking
	rows, err := Each(m, source, nil, func(vote *predict.Vote, o schema.Outcome) {
		ranking.Add(vote.Share(class), metrics.Row(int(o.Actual) == class, o.Weight))
	})
	if err != nil {
		return nil, nil, err
	}
	return ranking.Curve(), rows.Warnings(), nil
}
