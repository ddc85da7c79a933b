package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Background is the rows that a partial dependence is averaged over, encoded and in memory.
type Background struct {
	model    *predict.Model
	features []int
	values   spill.Chunks[float64] // the rows end to end
	weights  []float64
	unseen   []value.Value // the new categories of the feature in question; number i is encoded as Unseen − i
}

// NewBackground has room for the features that a model tests, and for their plain columns.
func NewBackground(m *predict.Model) *Background {
	return &Background{model: m, features: slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.Tested, m.TestedColumns()))))}
}

// Len is the number of rows.
func (r *Background) Len() int { return len(r.weights) }

// Set replaces row i, or adds a row if i is Len.
func (r *Background) Set(i int, row []float64, weight float64) {
	if i == r.Len() {
		r.weights = append(r.weights, 0)
		for range r.features {
			r.values.Append(0)
		}
	}
	r.weights[i] = weight
	for column, feature := range r.features {
		r.values.Set(i*len(r.features)+column, row[feature])
	}
}

func (r *Background) at(i, column int) float64 { return r.values.At(i*len(r.features) + column) }

func (r *Background) fill(i int, row []float64) {
	for column, feature := range r.features {
		row[feature] = r.at(i, column)
	}
}

// ReadBackground reads what the dependence on a feature needs. Rows weigh 1 unless the
// source has the model's weight column.
func ReadBackground(m *predict.Model, source stream.Source, feature int, limits budget.Limits) (*Background, error) {
	r, names := NewBackground(m), stream.NamesOf(source)
	f := &m.Features[feature]
	if _, isPart := derive.FormOf(f).(derive.Part); f.Derivation != nil && !isPart {
		return nil, fmt.Errorf("%s cannot change while the rest of its column stays; ask for %s", suggest.Quote(f.Name), suggest.Quote(m.ColumnName(feature)))
	}
	r.features = slices.Compact(slices.Sorted(slices.Values(append(r.features, feature, m.ColumnOf(feature)))))
	binding, err := schema.Bind(names, m.Features, r.features)
	if err != nil {
		return nil, fmt.Errorf("a feature is missing: %w", err)
	}
	columns := slices.Clone(binding.Columns)
	if column := names.Index(m.WeightColumn()); column >= 0 && m.WeightColumn() != "" {
		columns = append(columns, column)
	}
	var unseen value.Dictionary
	row := make([]float64, len(m.Features))
	err = stream.Each(source, columns, func(values []value.Value) (err error) {
		weight := 1.0
		if len(values) > len(binding.Columns) {
			weight, err = schema.ReadWeight(values[len(values)-1])
		}
		if err := cmp.Or(err, binding.Encode(values, row)); err != nil || weight == 0 {
			return err
		}
		if m.Features[feature].Kind == schema.Categorical && row[feature] == schema.Unseen {
			v := values[slices.Index(binding.Features, feature)]
			code := unseen.Code(v)
			row[feature] -= float64(code)
			if code == len(r.unseen) {
				r.unseen = append(r.unseen, value.Clone(v))
			}
		}
		r.Set(r.Len(), row, weight)
		return limits.Memory.GrowTo(int64(r.Len()) * int64(8*len(r.features)+64))
	})
	return r, cmp.Or(err, schema.CheckTotalWeight(info.Total(r.weights)))
}
