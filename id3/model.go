package id3

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/text"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Model is a trained tree or forest.
type Model struct {
	full    *model.Model
	compact *predict.Model
}

func newModel(full *model.Model) *Model { return &Model{full, predict.Compile(full)} }

var errEmptyModel = errors.New("the model is empty; get one from Train or UnmarshalBinary")

// Predict gives a row's class, in the label's own type, or its number. Keys
// match features without regard to ASCII case, and other keys are ignored. A
// tested feature that the row lacks is an error; pass the zero Value for NULL.
func (m *Model) Predict(row map[string]Value) (Value, error) {
	vote, err := m.vote(row)
	if err != nil {
		return Value{}, err
	}
	return value.Clone(vote.Value()), nil
}

// Probability is how likely the model finds class for this row. In a single tree
// it is the class's share of the training rows in the row's node, after smoothing.
func (m *Model) Probability(row map[string]Value, class Value) (float64, error) {
	vote, err := m.vote(row)
	if err != nil {
		return 0, err
	}
	index, err := m.full.FindClass(class)
	if err != nil {
		return 0, err
	}
	return vote.Share(index), nil
}

// Quantile gives the value that the row's label stays at or below with the chance q, which lies between 0 and 1.
// It is an error for a model that has no ranges: one of classes, or one whose training held out no rows.
func (m *Model) Quantile(row map[string]Value, q float64) (float64, error) {
	vote, err := m.vote(row)
	if err != nil {
		return 0, err
	} else if !(0 < q && q < 1) {
		return 0, fmt.Errorf("q must be a number between 0 and 1, such as 0.9, but got %v", q)
	}
	return vote.Quantile(q), m.full.CheckRanges()
}

// A Forecast is what a model of time series expects of one series at one time.
type Forecast struct {
	Series                map[string]Value // the columns that name it
	Time                  Value            // spelled as in training
	Step                  int              // from 1
	Prediction, Low, High float64
}

// Forecast gives the next steps of each series that is still running, with a range that holds the share
// coverage of the labels, such as 0.8. If the model tests a column that must be known ahead, use [Model.Predict].
func (m *Model) Forecast(steps int, coverage float64) (forecasts []Forecast, err error) {
	if m.full == nil {
		return nil, errEmptyModel
	}
	next, err := m.compact.Forecasts(steps, coverage)
	for err == nil {
		var f predict.Forecast
		if f, err = next(); err == nil {
			key := map[string]Value{}
			for i, cell := range m.full.KeyOf(f.Series) {
				key[m.full.ColumnName(m.full.Forecast.Keys[i])] = value.Clone(cell)
			}
			forecasts = append(forecasts, Forecast{key, f.Time, f.Step, f.Prediction, f.Low, f.High})
		}
	}
	if err != io.EOF {
		return nil, err
	}
	return forecasts, nil
}

func (m *Model) vote(row map[string]Value) (*predict.Vote, error) {
	if m.full == nil {
		return nil, errEmptyModel
	}
	keys := slices.Sorted(maps.Keys(row))
	binding, err := m.compact.BindForRanges(stream.NewNames("the row", keys))
	if err != nil {
		return nil, err
	}
	values := make([]Value, len(binding.Columns))
	for i, column := range binding.Columns {
		values[i] = row[keys[column]]
	}
	encoded := make([]float64, len(m.full.Features))
	if err := binding.Encode(values, encoded); err != nil {
		return nil, err
	}
	vote := m.compact.NewVote()
	vote.Predict(encoded)
	return vote, nil
}

// Classes lists the label's classes in order; a regression has none.
func (m *Model) Classes() []Value {
	if m.full == nil {
		return nil
	}
	return value.CloneAll(m.full.Label.Categories)
}

// Warnings are what training noticed about the data, as sentences.
func (m *Model) Warnings() []string {
	if m.full == nil {
		return nil
	}
	return slices.Clone(m.full.Report.Warnings)
}

// String draws the tree, a forest's first tree or a scorecard, as text.
func (m *Model) String() string {
	if m.full == nil {
		return "(empty model)"
	}
	return text.Tree(show.Whole(m.full))
}

// MarshalBinary gives the bytes that the SQL functions take as a model.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.full == nil {
		return nil, errEmptyModel
	}
	return m.full.Encode()
}

// UnmarshalBinary checks and reads a stored model, such as models.model.
func (m *Model) UnmarshalBinary(stored []byte) error {
	full, err := model.Decode(stored)
	if err == nil {
		*m = *newModel(full)
	}
	return err
}
