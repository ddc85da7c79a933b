package id3

import (
	"errors"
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

func (m *Model) vote(row map[string]Value) (*predict.Vote, error) {
	if m.full == nil {
		return nil, errEmptyModel
	}
	keys := slices.Sorted(maps.Keys(row))
	binding, err := m.compact.Bind(stream.NewNames("the row", keys))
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

// String draws the tree, or a forest's first tree, as indented text.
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
