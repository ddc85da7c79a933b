package functions

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// scores are the rows of tree_score, predicted as the source is read.
type scores struct {
	*keyedSource
	model     *predict.Model
	binding   *schema.Binding
	stream    *predict.Stream[key]
	class     int // whose share is the probability, or model.None
	hasRanges bool
	result    [8]value.Value
}

func treeScore(s *session, m *predict.Model, args []value.Value) (host.Rows, error) {
	return openScores(s, &scores{model: m}, m.Bind, args)
}

func treeScoreWithRanges(s *session, m *predict.Model, args []value.Value) (host.Rows, error) {
	return openScores(s, &scores{model: m, hasRanges: true}, m.BindForRanges, args)
}

func openScores(s *session, rows *scores, bind func(stream.Names) (*schema.Binding, error), args []value.Value) (host.Rows, error) {
	class, err := rows.model.RankedClass(args[2])
	if err != nil {
		return nil, err
	}
	src, err := s.openKeyed(rows.model.Header, args[0], args[1])
	if err != nil {
		return nil, err
	}
	rows.keyedSource, rows.class, rows.stream = src, class, predict.NewStream(rows.model, rows.read)
	if rows.binding, err = bind(stream.NamesOf(src)); err == nil {
		err = src.Select(rows.binding.Columns)
	}
	if err != nil {
		src.Close()
		return nil, err
	}
	return src.streaming(rows)
}

// A key is the value that names a row, with a copy of its bytes.
type key struct {
	value value.Value
	bytes []byte
}

func (r *scores) read(row []float64, k *key) error {
	values, err := r.keyedSource.Next()
	if err != nil {
		return err
	}
	k.value, k.bytes = value.CloneInto(r.key, k.bytes[:0])
	return r.binding.Encode(values, row)
}

func (r *scores) Next() ([]value.Value, error) {
	vote, k, err := r.stream.Next()
	if err != nil {
		return nil, err
	}
	const prediction, confidence, probability, node, stoppedAt, low, high = 1, 2, 3, 4, 5, 6, 7
	result := &r.result
	result[0] = k.value
	if r.model.IsRegression() {
		result[prediction] = value.Float(vote.Encoded())
	} else {
		result[prediction] = r.model.Label.Categories[vote.Class()]
		result[confidence] = value.Float(vote.Share(vote.Class()))
	}
	if r.class != model.None {
		result[probability] = value.Float(vote.Share(r.class))
	}
	if r.model.IsSingle() {
		result[node] = value.Int(int64(vote.Node()))
		result[stoppedAt] = value.Value{}
		if vote.StoppedAt() != model.None {
			result[stoppedAt] = value.Text(r.model.ColumnName(vote.StoppedAt()))
		}
	}
	if r.hasRanges {
		result[low], result[high] = value.Float(vote.Quantile(model.LowChance)), value.Float(vote.Quantile(model.HighChance))
	}
	return result[:], nil
}
