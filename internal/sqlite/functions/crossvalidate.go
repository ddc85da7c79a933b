package functions

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
)

// cvOptions are those that tree_cv and tree_cv_predict share.
type cvOptions struct {
	learn.Folding
	metric string
}

func (o *cvOptions) fields() option.Fields {
	o.Folds = learn.DefaultFolds
	return option.Fields{"folds": &o.Folds, "group": &o.Group, "time": &o.Time, "metric": &o.metric}
}

func treeCV(s *session, args []data.Value) (data.Value, error) {
	var own cvOptions
	cv, err := withTraining(s, args, own.fields(), func(ctx context.Context, src *source, label string, o learn.Options) (learn.CrossValidation, error) {
		return learn.CrossValidate(ctx, src, label, o, own.Folding, own.metric)
	})
	if err != nil {
		return data.Value{}, err
	}
	s.warn(cv.Warnings...)
	var scores []data.Value
	for _, score := range cv.Scores {
		scores = append(scores, data.Float(score))
	}
	return jsonResult(struct {
		Metric   string       `json:"metric"`
		Mean     data.Value   `json:"mean"`
		Stddev   data.Value   `json:"stddev"`
		Scores   []data.Value `json:"scores"`
		Leaves   data.Value   `json:"leaves"`
		Warnings []string     `json:"warnings"`
	}{cv.Metric, data.Float(cv.Mean), data.Float(cv.Stddev), scores, data.Float(cv.Leaves), append([]string{}, cv.Warnings...)})
}

func treeCVPredict(s *session, args []data.Value) (host.Rows, error) {
	own := cvOptions{Folding: learn.Folding{KeepsPlaces: true}}
	var keyName string
	var classText json.RawMessage
	fields := own.fields()
	fields["key"], fields["class"] = &keyName, &classText
	return withTraining(s, args, fields, func(ctx context.Context, src *source, label string, o learn.Options) (host.Rows, error) {
		keyed, keyErr := withKey(src, textOrNull(keyName))
		class, classErr := classOption(classText)
		if err := cmp.Or(keyErr, classErr, score.CheckMetric(own.metric)); err != nil {
			return nil, err
		}
		kept := &keptKeys{keyedSource: keyed}
		v, err := learn.NewValidation(ctx, kept, label, o, own.Folding)
		if err != nil {
			return nil, err
		}
		rows, err := heldOutAnswers(ctx, v, class, &kept.keys)
		if err != nil {
			return nil, err
		}
		s.warn(v.Warnings...)
		return keyed.doubtingKeys(rows, `Name a column in the option "key".`), nil
	})
}

// keptKeys remembers the key of every row that is read.
type keptKeys struct {
	*keyedSource
	keys data.Chunks[data.Value]
}

func (k *keptKeys) Next() ([]data.Value, error) {
	row, err := k.keyedSource.Next()
	if err == nil {
		k.keys.Append(data.Clone(k.key))
	}
	return row, err
}

// heldOutAnswers lists the rows that some fold holds, in the source's order.
func heldOutAnswers(ctx context.Context, v *learn.Validation, className data.Value, keys *data.Chunks[data.Value]) (host.Rows, error) {
	type answer struct {
		row, fold               int32
		prediction, probability float64
	}
	class, err := v.Header().RankedClass(className)
	if err := cmp.Or(err, v.Reserve(100*int64(keys.Len()))); err != nil {
		return nil, err
	}
	var answers []answer
	err = v.Run(ctx, func(fold int, row int32, vote *predict.Vote) {
		a := answer{row, int32(fold), vote.Encoded(), math.NaN()}
		if class != model.None {
			a.probability = vote.Share(class)
		}
		answers = append(answers, a)
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(answers, func(a, b answer) int { return int(a.row - b.row) })
	label, places := v.Table.Label, v.Table.Places
	return host.List(len(answers), func(i int) []data.Value {
		a := answers[i]
		return []data.Value{keys.At(places[a.row]), integer(a.fold), label.Decode(label.Values.At(int(a.row))), label.Decode(a.prediction), data.Float(a.probability)}
	}), nil
}
