// Package evaluate runs a model on rows whose labels are known, and hands its answers to
// package metrics. The rows are a source's, or a dataset's.
package evaluate

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

var errNoRows = errors.New("no rows to judge by: the source is empty, or every label is NULL")

// labelled starts reading a source as a model needs it.
func labelled(m *predict.Model, source stream.Source, further []int) (*schema.Labelled, error) {
	binding, err := m.BindForRanges(stream.NamesOf(source))
	if err != nil {
		return nil, err
	}
	rows, err := schema.NewLabelled(source, binding, &m.Label, m.WeightColumn(), further...)
	if err == nil && m.Profile != nil {
		rows.UsuallyUnknown = m.Profile.NovelShare
	}
	return rows, err
}

// Watchers are shown the rows as they are read. Either may be nil.
type Watchers struct {
	See     func(row []float64, weight float64) // gets the tested features
	Overlap *Overlap
}

// Each predicts every row that has a label, and says which labels it met.
func Each(m *predict.Model, source stream.Source, w Watchers, visit func(*predict.Vote, schema.Outcome)) (*schema.Labelled, error) {
	rows, err := labelled(m, source, w.Overlap.start(m.Header, source))
	if err != nil {
		return nil, err
	}
	answers := predict.NewStream(m, func(row []float64, o *schema.Outcome) error {
		if err := rows.Read(row, o); err != nil {
			return err
		}
		if f := m.Forecast; f != nil && math.IsNaN(row[f.Derivation.Column]) {
			return fmt.Errorf("%s is NULL in a row, which so has no forecast to judge; leave such rows out of the source", suggest.Quote(f.TimeColumn().Name))
		}
		if w.See != nil {
			w.See(row, o.Weight)
		}
		w.Overlap.add(rows, o.Actual)
		return nil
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

// Source sums up a model's answers for every row that has a label. The full evaluation
// also judges probabilities, and warns of training rows.
func Source(m *predict.Model, source stream.Source, isFull bool) (*metrics.Evaluation, error) {
	var w Watchers
	if isFull {
		w.Overlap = new(Overlap)
	}
	e := metrics.NewEvaluation(m.Header, isFull)
	rows, err := Each(m, source, w, e.Add)
	if err != nil {
		return nil, err
	}
	e.Classes, e.Warnings = rows.Classes, rows.Warnings()
	if isFull {
		e.Warnings = append(e.Warnings, w.Overlap.Warning(e)...)
	}
	return e, nil
}

// Thresholds is every cut-off of a class's probability.
func Thresholds(m *predict.Model, source stream.Source, class int) (curve metrics.Curve, warnings []string, err error) {
	var ranking metrics.Ranking
	rows, err := Each(m, source, Watchers{}, func(vote *predict.Vote, o schema.Outcome) {
		ranking.Add(vote.Share(class), metrics.Row(int(o.Actual) == class, o.Weight))
	})
	if err != nil {
		return nil, nil, err
	}
	return ranking.Curve(), rows.Warnings(), nil
}
