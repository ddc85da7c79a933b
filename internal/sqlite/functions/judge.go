package functions

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

func (s *session) evaluate(m *predict.Model, arg data.Value) (*score.Evaluation, error) {
	return withSource(s, arg, func(src *source) (*score.Evaluation, error) {
		e, err := score.Evaluate(m, src)
		if err == nil {
			s.warn(e.Warnings...)
		}
		return e, err
	})
}

// count is an INTEGER, unless weights have made a fraction of it.
func count(rows float64) data.Value {
	if rows == math.Trunc(rows) && rows < 1<<53 {
		return data.Int(int64(rows))
	}
	return data.Float(rows)
}

func treeEvaluate(s *session, m *predict.Model, args []data.Value) (data.Value, error) {
	e, err := s.evaluate(m, args[0])
	if err != nil {
		return data.Value{}, err
	}
	if m.IsRegression() {
		return jsonResult(struct {
			Rows        int        `json:"rows"`
			StoppedRows int        `json:"stopped_rows"`
			R2          data.Value `json:"r2"`
			RMSE        data.Value `json:"rmse"`
			MAE         data.Value `json:"mae"`
			Warnings    []string   `json:"warnings"`
		}{e.Rows, e.StoppedRows, data.Float(e.Score()), data.Float(e.RMSE()), data.Float(e.MAE()), e.Warnings})
	}
	type class struct {
		Class     data.Value `json:"class"`
		Precision data.Value `json:"precision"`
		Recall    data.Value `json:"recall"`
		F1        data.Value `json:"f1"`
		Support   data.Value `json:"support"`
	}
	var classes []class
	scores, macroF1 := e.ByClass()
	for _, c := range scores {
		classes = append(classes, class{c.Class, data.Float(c.Precision), data.Float(c.Recall), data.Float(c.F1), count(c.Support)})
	}
	return jsonResult(struct {
		Rows        int        `json:"rows"`
		StoppedRows int        `json:"stopped_rows"`
		Accuracy    data.Value `json:"accuracy"`
		Baseline    data.Value `json:"baseline"`
		MacroF1     data.Value `json:"macro_f1"`
		AUC         data.Value `json:"auc"`
		Classes     []class    `json:"classes"`
		Warnings    []string   `json:"warnings"`
	}{e.Rows, e.StoppedRows, data.Float(e.Score()), data.Float(e.Baseline()), data.Float(macroF1), data.Float(e.AUC()), classes, e.Warnings})
}

func treeConfusion(s *session, m *predict.Model, args []data.Value) (host.Rows, error) {
	if err := m.CheckClasses(); err != nil {
		return nil, err
	}
	e, err := s.evaluate(m, args[0])
	if err != nil {
		return nil, err
	}
	cells := e.Confusion()
	return host.List(len(cells), func(i int) []data.Value {
		return []data.Value{e.Classes[cells[i].Actual], e.Classes[cells[i].Predicted], count(cells[i].Count)}
	}), nil
}

func treePermutation(s *session, m *predict.Model, args []data.Value) (host.Rows, error) {
	limits := data.MachineLimits()
	rows, err := withSource(s, args[0], func(src *source) (*score.Rows, error) { return score.Load(m, src, limits) })
	if err != nil {
		return nil, err
	}
	s.warn(rows.Warnings...)
	losses, err := work.Supervise(s.context(), func(ctx context.Context) ([]score.Loss, error) { return rows.Permutation(ctx, limits.Threads) })
	return host.List(len(losses), func(i int) []data.Value {
		return []data.Value{data.Text(losses[i].Feature), data.Float(losses[i].Mean), data.Float(losses[i].Stddev)}
	}), err
}

func treeCV(s *session, args []data.Value) (data.Value, error) {
	folds := 5
	cv, err := withTraining(s, args, option.Fields{"folds": &folds}, func(ctx context.Context, src data.Source, label string, o learn.Options) (learn.CrossValidation, error) {
		return learn.CrossValidate(ctx, src, label, folds, o)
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
		Mean     data.Value   `json:"mean"`
		Stddev   data.Value   `json:"stddev"`
		Scores   []data.Value `json:"scores"`
		Leaves   data.Value   `json:"leaves"`
		Warnings []string     `json:"warnings"`
	}{data.Float(cv.Mean), data.Float(cv.Stddev), scores, data.Float(cv.Leaves), append([]string{}, cv.Warnings...)})
}
