package functions

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext/internal/host"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext/internal/store"
)

// scores are the rows of tree_score, each predicted as its source row is read.
type scores struct {
	*source
	model   *tree.Model
	binding *tree.Binding
	vote    *tree.Vote
	class   int // whose share is the probability, or tree.None
	hasKey  bool
	number  int64
	result  [6]data.Value
}

func treeScore(s *session, m *store.Model, args []data.Value) (host.Rows, error) {
	class, err := m.RankedClass(args[2])
	if err != nil {
		return nil, err
	}
	src, err := s.openSource(args[0])
	if err != nil {
		return nil, err
	}
	rows := &scores{source: src, model: m.Model, vote: m.NewVote(), class: class}
	if err := rows.selectColumns(args[1]); err != nil {
		src.Close()
		return nil, err
	}
	if len(s.conn.Writing()) == 0 {
		return rows, nil
	}
	// The statement may be writing to the source, and would then feed on its own rows.
	all, err := host.Drain(rows)
	return host.List(len(all), func(i int) []data.Value { return all[i] }), err
}

// selectColumns reads just the tested features, and then any key.
func (r *scores) selectColumns(key data.Value) (err error) {
	names := data.NamesOf(r.source)
	if r.binding, err = r.model.Bind(names); err != nil {
		return err
	}
	columns := slices.Clone(r.binding.Columns)
	if !data.IsNull(key) {
		name, err := text(key, "the key's name")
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

func (r *scores) Next() ([]data.Value, error) {
	values, err := r.source.Next()
	if err != nil {
		return nil, err
	}
	if err := r.binding.Encode(values); err != nil {
		return nil, err
	}
	r.vote.Predict(r.binding.Row)
	r.number++

	const key, prediction, confidence, probability, node, stoppedAt = 0, 1, 2, 3, 4, 5
	result, vote := &r.result, r.vote
	if data.SetInt(&result[key], r.number); r.hasKey {
		result[key] = values[len(values)-1]
	}
	if r.model.IsRegression() {
		data.SetFloat(&result[prediction], vote.Encoded())
	} else {
		result[prediction] = r.model.Label.Categories[vote.Class()]
		data.SetFloat(&result[confidence], vote.Share(vote.Class()))
	}
	if r.class != tree.None {
		data.SetFloat(&result[probability], vote.Share(r.class))
	}
	if !r.model.Forest {
		data.SetInt(&result[node], int64(vote.Node))
		if result[stoppedAt] = (data.Value{}); vote.StoppedAt() != tree.None {
			result[stoppedAt] = data.Text(r.model.Features[vote.StoppedAt()].Name)
		}
	}
	return result[:], nil
}
