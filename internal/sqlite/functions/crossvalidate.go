package functions

import (
	"cmp"
	"context"
	"encoding/json"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/study/crossvalidate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// cvOptions are those that tree_cv and tree_cv_predict share.
type cvOptions struct {
	folds  *int
	metric string
}

func (o *cvOptions) fields() option.Fields {
	return option.Fields{"folds": &o.folds, "metric": &o.metric}
}

func treeCV(s *session, args []value.Value) (value.Value, error) {
	var own cvOptions
	cv, err := withTraining(s, args, own.fields(), func(ctx context.Context, src *source, label string, o options.Options) (crossvalidate.Scores, error) {
		return crossvalidate.Score(ctx, src, label, o, own.folds, own.metric)
	})
	if err != nil {
		return value.Value{}, err
	}
	s.warn(cv.Warnings...)
	var scores []value.Value
	for _, score := range cv.Scores {
		scores = append(scores, value.Float(score))
	}
	return jsonResult(struct {
		Metric   string        `json:"metric"`
		Mean     value.Value   `json:"mean"`
		Stddev   value.Value   `json:"stddev"`
		Scores   []value.Value `json:"scores"`
		Leaves   value.Value   `json:"leaves"`
		Warnings []string      `json:"warnings"`
	}{cv.Metric, value.Float(cv.Mean), value.Float(cv.Stddev), scores, value.Float(cv.Leaves), append([]string{}, cv.Warnings...)})
}

func treeCVPredict(s *session, args []value.Value) (host.Rows, error) {
	var own cvOptions
	var keyName string
	var classText json.RawMessage
	fields := own.fields()
	fields["key"], fields["class"] = &keyName, &classText
	return withTraining(s, args, fields, func(ctx context.Context, src *source, label string, o options.Options) (host.Rows, error) {
		keyed, keyErr := withKey(src, textOrNull(keyName))
		class, classErr := classOption(classText)
		if err := cmp.Or(keyErr, classErr, metrics.CheckMetric(own.metric)); err != nil {
			return nil, err
		}
		rows := &heldOutRows{keys: newKeptKeys(keyed, o.MaxMemoryMB)}
		if err := rows.start(ctx, label, o, own.folds, class); err != nil {
			rows.Close()
			return nil, err
		}
		s.warn(rows.run.Warnings...)
		return keyed.doubtingKeys(rows, `Name a column in the option "key".`), nil
	})
}

// keptKeys remembers the key of every row that is read: on file, once they take a part of the budget.
type keptKeys struct {
	*keyedSource
	keys      spill.Values
	space     *spill.Space
	mostBytes int64
}

func newKeptKeys(source *keyedSource, maxMemoryMB int) *keptKeys {
	memory := budget.New(maxMemoryMB)
	return &keptKeys{keyedSource: source, space: spill.NewSpace(budget.Limits{Memory: memory}), mostBytes: memory.Part(8, 64<<20)}
}

func (k *keptKeys) Next() (row []value.Value, err error) {
	defer work.Recover(&err)
	if row, err = k.keyedSource.Next(); err != nil {
		return nil, err
	}
	k.keys.Add(k.key)
	if k.keys.Bytes() > k.mostBytes {
		k.keys.SpillTo(k.space.NewFile())
		k.mostBytes = math.MaxInt64
	}
	return row, nil
}

// heldOutRows are those of tree_cv_predict.
type heldOutRows struct {
	keys *keptKeys
	run  *crossvalidate.Run
	next func() (crossvalidate.Answer, error)
}

func (r *heldOutRows) start(ctx context.Context, label string, o options.Options, folds *int, className value.Value) (err error) {
	if r.run, err = crossvalidate.New(ctx, r.keys, label, o, folds, true); err != nil {
		return err
	}
	class, err := r.run.Header.RankedClass(className)
	if err := cmp.Or(err, r.run.Space.Memory.Reserve(r.keys.keys.Bytes())); err != nil {
		return err
	}
	r.next, err = r.run.Answers(ctx, class)
	return err
}

func (r *heldOutRows) Next() (_ []value.Value, err error) {
	defer work.Recover(&err)
	a, err := r.next()
	if err != nil {
		return nil, err
	}
	label := &r.run.Header.Label
	return []value.Value{r.keys.keys.At(int(a.Origin)), value.Int(a.Fold), label.Decode(a.Actual), label.Decode(a.Prediction), value.Float(a.Probability)}, nil
}

func (r *heldOutRows) Close() error {
	r.keys.space.Close()
	if r.run != nil {
		r.run.Space.Close()
	}
	return nil
}
