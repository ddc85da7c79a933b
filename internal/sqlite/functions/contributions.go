package functions

import (
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/explain"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/store"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// contributions are the rows of tree_contributions, worked out a batch at a time.
type contributions struct {
	*keyedSource
	model     *predict.Model
	binding   *schema.Binding
	shown     []int         // the feature in each column that is read
	names     []value.Value // of all contributors
	stream    *predict.Stream[explained]
	explainer *explain.Explainer
	class     int // or model.None for each row's own

	batch        []*explained
	row, feature int   // of the next result
	ended        error // that follows the batch
	result       [5]value.Value
}

// An explained row keeps the values that the source gave.
type explained struct {
	explain.Reason
	key    value.Value
	values []value.Value // of each feature
}

func treeContributions(s *session, m *store.Model, args []value.Value) (host.Rows, error) {
	class, err := m.Compact.RankedClass(args[2])
	if err != nil {
		return nil, err
	}
	explainer, err := newExplainer(s, m.Full)
	if err != nil {
		return nil, err
	}
	src, err := s.openKeyed(m.Full.Header, args[0], args[1])
	if err != nil {
		return nil, err
	}
	rows := &contributions{keyedSource: src, model: m.Compact, explainer: explainer, class: class}
	rows.stream = predict.NewStream(m.Compact, rows.read)
	if err := rows.selectColumns(); err != nil {
		src.Close()
		return nil, err
	}
	return src.streaming(rows)
}

func newExplainer(s *session, m *model.Model) (*explain.Explainer, error) {
	return interruptibly(s, m, func() (*explain.Explainer, error) { return explain.NewExplainer(m), nil })
}

// selectColumns reads the tested features, and then the others that the source has, to show them.
func (c *contributions) selectColumns() (err error) {
	names := stream.NamesOf(c.source)
	if c.binding, err = c.model.Bind(names); err != nil {
		return err
	}
	columns, tested := slices.Clone(c.binding.Columns), c.model.TestedColumns()
	c.shown = slices.Clone(c.binding.Features)
	for _, name := range c.model.Contributors() {
		c.names = append(c.names, value.Text(name))
	}
	for feature, name := range c.model.ColumnNames() {
		_, isTested := slices.BinarySearch(tested, feature)
		if column := names.Index(name); column >= 0 && !isTested {
			columns, c.shown = append(columns, column), append(c.shown, feature)
		}
	}
	return c.Select(columns)
}

func (c *contributions) read(row []float64, e *explained) error {
	values, err := c.keyedSource.Next()
	if err != nil {
		return err
	}
	if err := c.binding.Encode(values, row); err != nil {
		return err
	}
	*e = explained{Reason: explain.Reason{Row: slices.Clone(row)}, key: value.Clone(c.key), values: make([]value.Value, len(c.names))}
	for i, feature := range c.shown {
		e.values[feature] = value.Clone(values[i])
	}
	return nil
}

// nextBatch doubles, so that a query with a LIMIT works little more than it must.
func (c *contributions) nextBatch() error {
	const mostValues = 1 << 15
	size := max(1, min(2*len(c.batch), mostValues/len(c.model.Features)))
	c.batch, c.row = c.batch[:0], 0
	var reasons []*explain.Reason
	for len(c.batch) < size && c.ended == nil {
		vote, tag, err := c.stream.Next()
		c.ended = err
		if err != nil {
			break
		}
		e := *tag
		e.Class = c.class
		if e.Class == model.None && !c.model.IsRegression() {
			e.Class = vote.Class()
		}
		c.batch, reasons = append(c.batch, &e), append(reasons, &e.Reason)
	}
	if reasons == nil {
		return c.ended
	}
	return c.explain(c.explainer, reasons)
}

func (s *session) explain(explainer *explain.Explainer, reasons []*explain.Reason) error {
	return work.Do(s.context(), func(ctx context.Context) error {
		return explainer.Explain(ctx, budget.MachineLimits().Threads, reasons)
	})
}

func (c *contributions) Next() ([]value.Value, error) {
	if c.row == len(c.batch) {
		if err := c.nextBatch(); err != nil {
			return nil, err
		}
	}
	const key, feature, valueColumn, contribution, baseline = 0, 1, 2, 3, 4
	e := c.batch[c.row]
	if c.feature == 0 {
		c.result[key], c.result[baseline] = e.key, value.Float(c.explainer.Baseline(e.Class))
	}
	c.result[feature], c.result[valueColumn] = c.names[c.feature], e.values[c.feature]
	c.result[contribution] = value.Float(e.Contributions[c.feature])
	c.feature++
	if c.feature == len(e.values) {
		c.row, c.feature = c.row+1, 0
	}
	return c.result[:], nil
}
