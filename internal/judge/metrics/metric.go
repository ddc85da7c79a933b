package metrics

import (
	"errors"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A Metric is one figure of an Evaluation.
type Metric struct {
	Name string
	Of   func(*Evaluation) float64 // NaN where it has no meaning
	// Lacking says what rows that give NaN are like.
	Lacking                    string
	NeedsProbabilities, IsLoss bool                      // a lower loss is better
	check                      func(*model.Header) error // of a model that it does not suit; may be nil
}

const oneClass = "hold only one class"

// metrics are those of each task, the default first.
var metrics = map[string][]Metric{
	schema.Classification: {
		{Name: "accuracy", Of: (*Evaluation).Score},
		{Name: "balanced_accuracy", Of: ifTwoClasses((*Evaluation).BalancedAccuracy), Lacking: oneClass},
		{Name: "macro_f1", Of: ifTwoClasses(func(e *Evaluation) float64 { _, f1 := e.ByClass(); return f1 }), Lacking: oneClass},
		{Name: "auc", Of: func(e *Evaluation) float64 { return e.Probabilities.AUC() }, Lacking: oneClass, NeedsProbabilities: true},
		{
			Name: "average_precision", Of: ifTwoClasses(func(e *Evaluation) float64 { return e.Probabilities.AveragePrecision() }),
			Lacking: oneClass, NeedsProbabilities: true, check: checkTwoClasses,
		},
		{Name: "log_loss", Of: func(e *Evaluation) float64 { return e.Probabilities.LogLoss() }, NeedsProbabilities: true, IsLoss: true},
		{Name: "brier", Of: func(e *Evaluation) float64 { return e.Probabilities.Brier() }, NeedsProbabilities: true, IsLoss: true},
	},
	schema.Regression: {
		{Name: "r2", Of: ifTwoRows((*Evaluation).Score), Lacking: "hold only one row"},
		{Name: "rmse", Of: (*Evaluation).RMSE, IsLoss: true},
		{Name: "mae", Of: (*Evaluation).MAE, IsLoss: true},
		{Name: "mase", Of: (*Evaluation).MASE, Lacking: "have no series that changed", IsLoss: true, check: checkSeries},
		{Name: "pinball", Of: (*Evaluation).Pinball, IsLoss: true, check: checkQuantile},
		{Name: "deviance", Of: (*Evaluation).Deviance, Lacking: "have a negative label or a prediction that is not positive", IsLoss: true},
	},
}

func checkTwoClasses(h *model.Header) error {
	if classes := len(h.Label.Categories); classes != 2 {
		return fmt.Errorf(`the metric "average_precision" is for two classes, and there are %d; use "auc", or a label such as y = 'rare'`, classes)
	}
	return nil
}

func checkSeries(h *model.Header) error {
	if h.Aim().Series == nil {
		return errors.New(`the metric "mase" is for a forecast; give the options "time" and "series"`)
	}
	return nil
}

func checkQuantile(h *model.Header) error {
	if h.Aim().Quantile == nil {
		return errors.New(`the metric "pinball" is for a model with "loss": "quantile"; for a median use "mae"`)
	}
	return nil
}

// ifTwoClasses leaves out rows of one class, on which guessing would be perfect.
func ifTwoClasses(of func(*Evaluation) float64) func(*Evaluation) float64 {
	return func(e *Evaluation) float64 {
		if cells := e.Confusion(); len(cells) == 0 || cells[0].Actual == cells[len(cells)-1].Actual {
			return math.NaN()
		}
		return of(e)
	}
}

func ifTwoRows(of func(*Evaluation) float64) func(*Evaluation) float64 {
	return func(e *Evaluation) float64 {
		if e.Rows < 2 {
			return math.NaN()
		}
		return of(e)
	}
}

func metricNames(tasks ...string) (names []string) {
	for _, task := range tasks {
		for _, metric := range metrics[task] {
			names = append(names, metric.Name)
		}
	}
	return names
}

// CheckMetric refuses a name that no task has.
func CheckMetric(name string) error {
	return option.OneOf("metric", name, metricNames(schema.Classification, schema.Regression)...)
}

// FindMetric is a model's metric of that name, or for "" its default.
func FindMetric(name string, h *model.Header) (Metric, error) {
	task := h.Task()
	for _, metric := range metrics[task] {
		if name == metric.Name && metric.check != nil {
			return metric, metric.check(h)
		} else if name == "" || name == metric.Name {
			return metric, nil
		}
	}
	return Metric{}, fmt.Errorf(`the metric %q is not for a %s; use one of %s, or set "task"`, name, task, suggest.List(metricNames(task)))
}
