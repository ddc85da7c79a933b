package functions

import (
	"cmp"
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/drift"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func (s *session) evaluate(m *predict.Model, arg value.Value, isFull bool) (*metrics.Evaluation, error) {
	return withSourceFor(s, m.Header, arg, func(src *source) (*metrics.Evaluation, error) {
		e, err := evaluate.Source(m, src, isFull)
		if err == nil {
			s.warn(e.Warnings...)
		}
		return e, err
	})
}

// count is an INTEGER, unless weights have made a fraction of it.
func count(rows float64) value.Value {
	if rows == math.Trunc(rows) && rows < 1<<53 {
		return value.Int(int64(rows))
	}
	return value.Float(rows)
}

func treeEvaluate(s *session, m *predict.Model, args []value.Value) (value.Value, error) {
	e, err := s.evaluate(m, args[0], true)
	if err != nil {
		return value.Value{}, err
	}
	figureIf := func(applies bool, figure func() float64) *value.Value {
		if !applies {
			return nil
		}
		return new(value.Float(figure()))
	}
	if aim := m.Aim(); m.IsRegression() {
		return jsonResult(struct {
			Rows        int          `json:"rows"`
			StoppedRows int          `json:"stopped_rows"`
			R2          value.Value  `json:"r2"`
			RMSE        value.Value  `json:"rmse"`
			MAE         value.Value  `json:"mae"`
			InRange     *value.Value `json:"in_range,omitempty"`
			MASE        *value.Value `json:"mase,omitempty"`
			NaiveMASE   *value.Value `json:"naive_mase,omitempty"`
			NaiveMAE    *value.Value `json:"naive_mae,omitempty"`
			Pinball     *value.Value `json:"pinball,omitempty"`
			Coverage    *value.Value `json:"coverage,omitempty"`
			Deviance    *value.Value `json:"deviance,omitempty"`
			Warnings    []string     `json:"warnings"`
		}{
			e.Rows, e.StoppedRows, value.Float(e.Score()), value.Float(e.RMSE()), value.Float(e.MAE()), figureIf(m.Ranges != nil, e.InRange),
			figureIf(m.Forecast != nil, e.MASE), figureIf(m.Forecast != nil, e.NaiveMASE), figureIf(m.Forecast != nil, e.NaiveMAE),
			figureIf(aim.Quantile != nil, e.Pinball), figureIf(aim.Quantile != nil, e.Coverage),
			figureIf(aim.Loss == options.Poisson || aim.Loss == options.Tweedie, e.Deviance), e.Warnings,
		})
	}
	type class struct {
		Class     value.Value `json:"class"`
		Precision value.Value `json:"precision"`
		Recall    value.Value `json:"recall"`
		F1        value.Value `json:"f1"`
		Support   value.Value `json:"support"`
	}
	var classes []class
	scores, macroF1 := e.ByClass()
	for _, c := range scores {
		classes = append(classes, class{c.Class, value.Float(c.Precision), value.Float(c.Recall), value.Float(c.F1), count(c.Support)})
	}
	return jsonResult(struct {
		Rows        int          `json:"rows"`
		StoppedRows int          `json:"stopped_rows"`
		Accuracy    value.Value  `json:"accuracy"`
		Baseline    value.Value  `json:"baseline"`
		MacroF1     value.Value  `json:"macro_f1"`
		AUC         value.Value  `json:"auc"`
		Precision   *value.Value `json:"average_precision,omitempty"`
		Balanced    value.Value  `json:"balanced_accuracy"`
		LogLoss     value.Value  `json:"log_loss"`
		Brier       value.Value  `json:"brier"`
		Classes     []class      `json:"classes"`
		Warnings    []string     `json:"warnings"`
	}{
		e.Rows, e.StoppedRows, value.Float(e.Score()), value.Float(e.Baseline()), value.Float(macroF1), value.Float(e.Probabilities.AUC()),
		figureIf(len(m.Label.Categories) == 2, e.Probabilities.AveragePrecision),
		value.Float(e.BalancedAccuracy()), value.Float(e.Probabilities.LogLoss()), value.Float(e.Probabilities.Brier()), classes, e.Warnings,
	})
}

func treeConfusion(s *session, m *predict.Model, args []value.Value) (host.Rows, error) {
	if err := m.CheckClasses(); err != nil {
		return nil, err
	}
	e, err := s.evaluate(m, args[0], false)
	if err != nil {
		return nil, err
	}
	cells := e.Confusion()
	return host.List(len(cells), func(i int) []value.Value {
		return []value.Value{e.Classes[cells[i].Actual], e.Classes[cells[i].Predicted], count(cells[i].Count)}
	}), nil
}

func treePermutation(s *session, m *predict.Model, args []value.Value) (host.Rows, error) {
	var name string
	if err := parseOptions(args[1], option.Fields{"metric": &name}); err != nil {
		return nil, err
	}
	_, err := metrics.FindMetric(name, m.Header)
	if err := cmp.Or(metrics.CheckMetric(name), err); err != nil {
		return nil, err
	}
	limits := budget.MachineLimits()
	rows, err := withSourceFor(s, m.Header, args[0], func(src *source) (*evaluate.Permuter, error) { return evaluate.Load(m, src, limits) })
	if err != nil {
		return nil, err
	}
	s.warn(rows.Warnings...)
	losses, err := work.Supervise(s.context(), func(ctx context.Context) (_ []evaluate.Loss, err error) {
		if name == "" {
			if name, err = rows.SuitableMetric(ctx); err != nil {
				return nil, err
			}
		}
		metric, _ := metrics.FindMetric(name, m.Header) // which has been checked
		return rows.Permutation(ctx, limits.Threads, metric)
	})
	return host.List(len(losses), func(i int) []value.Value {
		return []value.Value{value.Text(losses[i].Feature), value.Float(losses[i].Mean), value.Float(losses[i].Stddev)}
	}), err
}

func treeThresholds(s *session, m *predict.Model, args []value.Value) (host.Rows, error) {
	class, err := m.OneClass(args[1])
	if err := cmp.Or(m.CheckClasses(), err); err != nil {
		return nil, err
	}
	curve, err := withSourceFor(s, m.Header, args[0], func(src *source) (metrics.Curve, error) {
		curve, warnings, err := evaluate.Thresholds(m, src, class)
		s.warn(warnings...)
		return curve, err
	})
	all := curve.All()
	return host.List(len(curve), func(i int) []value.Value {
		flagged := curve[i].Flagged
		passed := all.Minus(flagged)
		return []value.Value{
			value.Float(curve[i].Threshold), count(flagged.Positive), count(flagged.Negative), count(passed.Positive), count(passed.Negative),
			value.Float(flagged.Rate()), value.Float(flagged.Positive / all.Positive), value.Float(flagged.Negative / all.Negative), value.Float(flagged.Rate() / all.Rate()),
		}
	}), err
}

func treeDrift(s *session, m *predict.Model, args []value.Value) (host.Rows, error) {
	changes, err := withSourceFor(s, m.Header, args[0], func(src *source) ([]drift.Change, error) {
		return drift.Measure(m, src, budget.MachineLimits().Threads)
	})
	return host.List(len(changes), func(i int) []value.Value {
		c, note := &changes[i], value.Value{}
		if said := c.Note("NULL"); said != "" {
			note = value.Text(said)
		}
		return []value.Value{value.Text(c.Feature), value.Float(c.Index), value.Float(c.NullsThen), value.Float(c.NullsNow), value.Float(c.Unseen), note}
	}), err
}
