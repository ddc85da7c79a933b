package functions

import (
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
)

// scores are the rows of tree_score, predicted as the source is read.
type scores struct {
	*source
	model   *predict.Model
	binding *data.Binding
	stream  *predict.Stream[key]
	class   int // whose share is the probability, or model.None
	hasKey  bool
	number  int64
	result  [6]data.Value
}

func treeScore(s *session, m *predict.Model, args []data.Value) (host.Rows, error) {
	class, err := m.RankedClass(args[2])
	if err != nil {
		return nil, err
	}
	src, err := s.openSource(args[0])
	if err != nil {
		return nil, err
	}
	rows := &scores{source: src, model: m, class: class}
	rows.stream = predict.NewStream(m, rows.read)
	if err := rows.selectColumns(args[1]); err != nil {
		src.Close()
		return nil, err
	}
	return s.keyedRows(rows, rows.hasKey, src.name)
}

// keyedRows finishes a table function that streams a source, with a row for each of its rows.
func (s *session) keyedRows(rows host.Rows, hasKey bool, sourceName string) (host.Rows, error) {
	if len(s.conn.Writing()) > 0 {
		// The statement may be writing to the source, and would then feed on its own rows.
		all, err := host.Drain(rows)
		if err != nil {
			return nil, err
		}
		rows = host.List(len(all), func(i int) []data.Value { return all[i] })
	}
	if hasKey {
		return rows, nil
	}
	return host.DoubtfulKeys{Rows: rows, Warn: func() {
		s.warn(fmt.Sprintf("There is no rowid in %s, so key only counts its rows from 1, and a join on it can mismatch them. Name a column as the key, after the source.", sourceName))
	}}, nil
}

// selectColumns reads just the tested features, and then any key.
func (r *scores) selectColumns(keyName data.Value) (err error) {
	names := data.NamesOf(r.source)
	if r.binding, err = r.model.Bind(names); err != nil {
		return err
	}
	columns := slices.Clone(r.binding.Columns)
	if !data.IsNull(keyName) {
		name, err := text(keyName, "the key's name")
		if err != nil {
			return err
		}
		column, err := names.Find(name)
		if err != nil && data.Fold(name) == r.rowID() && name != "" {
			column = rowIDColumn
		} else if err != nil {
			return err
		}
		columns = append(columns, column)
	} else if r.rowID() != "" {
		columns = append(columns, rowIDColumn)
	}
	r.hasKey = len(columns) > len(r.binding.Columns)
	return r.Select(columns)
}

// A key is the value that names a row, with a copy of its bytes.
type key struct {
	value data.Value
	bytes []byte
}

func (r *scores) read(row []float64, k *key) error {
	values, err := r.source.Next()
	if err != nil {
		return err
	}
	r.number++
	if r.hasKey {
		k.value, k.bytes = data.CloneInto(values[len(values)-1], k.bytes[:0])
	} else {
		data.SetInt(&k.value, r.number)
	}
	return r.binding.Encode(values, row)
}

func (r *scores) Next() ([]data.Value, error) {
	vote, k, err := r.stream.Next()
	if err != nil {
		return nil, err
	}
	const prediction, confidence, probability, node, stoppedAt = 1, 2, 3, 4, 5
	result := &r.result
	result[0] = k.value
	if r.model.IsRegression() {
		data.SetFloat(&result[prediction], vote.Encoded())
	} else {
		result[prediction] = r.model.Label.Categories[vote.Class()]
		data.SetFloat(&result[confidence], vote.Share(vote.Class()))
	}
	if r.class != model.None {
		data.SetFloat(&result[probability], vote.Share(r.class))
	}
	if r.model.Combine == model.One {
		data.SetInt(&result[node], int64(vote.Node()))
		result[stoppedAt] = data.Value{}
		if vote.StoppedAt() != model.None {
			result[stoppedAt] = data.Text(r.model.Features[vote.StoppedAt()].Name)
		}
	}
	return result[:], nil
}
