package score

import (
	"errors"
	"io"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
)

var errNoRows = errors.New("no rows to judge by: the source is empty, or every label is NULL")

// labelled starts reading a source as a model needs it.
func labelled(m *predict.Model, source data.Source) (*data.Labelled, error) {
	binding, err := m.Bind(data.NamesOf(source))
	if err != nil {
		return nil, err
	}
	return data.NewLabelled(source, binding, &m.Label, m.WeightColumn())
}

// Each predicts every row that has a label, and says which labels it met.
// If see is not nil, it is shown each row's tested features as they are read.
func Each(m *predict.Model, source data.Source, see func(row []float64, weight float64), visit func(*predict.Vote, data.Outcome)) (*data.Labelled, error) {
	rows, err := labelled(m, source)
	if err != nil {
		return nil, err
	}
	stream := predict.NewStream(m, func(row []float64, o *data.Outcome) error {
		err := rows.Read(row, o)
		if err == nil && see != nil {
			see(row, o.Weight)
		}
		return err
	})
	for count := 0; ; count++ {
		switch vote, outcome, err := stream.Next(); {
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

// Thresholds is every cut-off of a class's probability.
func Thresholds(m *predict.Model, source data.Source, class int) (curve Curve, warnings []string, err error) {
	var ranking Ranking
	rows, err := Each(m, source, nil, func(vote *predict.Vote, o data.Outcome) {
		ranking.Add(vote.Share(class), Row(int(o.Actual) == class, o.Weight))
	})
	if err != nil {
		return nil, nil, err
	}
	return ranking.Curve(), rows.Warnings(), nil
}
