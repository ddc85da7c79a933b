package functions

import (
	"cmp"
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

func (s *session) evaluate(m *predict.Model, arg data.Value, withProbabilities bool) (*score.Evaluation, error) {
	return withSource(s, arg, func(src *source) (*score.Evaluation, error) {
		e, err := score.Evaluate(m, src, withProbabilities)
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
	e, err := s.evaluate(m, args[0], true)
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
		Balanced    data.Value `json:"balanced_accuracy"`
		LogLoss     data.Value `json:"log_loss"`
		Brier       data.Value `json:"brier"`
		Classes     []class    `json:"classes"`
		Warnings    []string   `json:"warnings"`
	}{
		e.Rows, e.StoppedRows, data.Float(e.Score()), data.Float(e.Baseline()), data.Float(macroF1), data.Float(e.Probabilities.AUC()),
		data.Float(e.BalancedAccuracy()), data.Float(e.Probabilities.LogLoss()), data.Float(e.Probabilities.Brier()), classes, e.Warnings,
	})
}

func treeConfusion(s *session, m *predict.Model, args []data.Value) (host.Rows, error) {
	if err := m.CheckClasses(); err != nil {
		return nil, err
	}
	e, err := s.evaluate(m, args[0], false)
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

func treeThresholds(s *session, m *predict.Model, args []data.Value) (host.Rows, error) {
	class, err := m.OneClass(args[1])
	if err := cmp.Or(m.CheckClasses(), err); err != nil {
		return nil, err
	}
	curve, err := withSource(s, args[0], func(src *source) (score.Curve, error) {
		curve, warnings, err := score.Thresholds(m, src, class)
		s.warn(warnings...)
		return curve, err
	})
	all := curve.All()
	return host.List(len(curve), func(i int) []data.Value {
		flagged := curve[i].Flagged
		passed := all.Minus(flagged)
		return []data.Value{
			data.Float(curve[i].Threshold), count(flagged.Positive), count(flagged.Negative), count(passed.Positive), count(passed.Negative),
			data.Float(flagged.Rate()), data.Float(flagged.Positive / all.Positive), data.Float(flagged.Negative / all.Negative), data.Float(flagged.Rate() / all.Rate()),
		}
	}), err
}
