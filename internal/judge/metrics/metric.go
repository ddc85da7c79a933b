package metrics

import (
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A Metric is one figure of an Evaluation.
type Metric struct {
	Name               string
	Of                 func(*Evaluation) float64 // NaN where it has no meaning
	NeedsProbabilities bool
}

// metrics are those of each task, the default first.
var metrics = map[string][]Metric{
	schema.Classification: {
		{"accuracy", (*Evaluation).Score, false},
		{"balanced_accuracy", ifTwoClasses((*Evaluation).BalancedAccuracy), false},
		{"macro_f1", ifTwoClasses(func(e *Evaluation) float64 { _, f1 := e.ByClass(); return f1 }), false},
		{"auc", func(e *Evaluation) float64 { return e.Probabilities.AUC() }, true},
		{"log_loss", func(e *Evaluation) float64 { return e.Probabilities.LogLoss() }, true},
		{"brier", func(e *Evaluation) float64 { return e.Probabilities.Brier() }, true},
	},
	schema.Regression: {
		{"r2", ifTwoRows((*Evaluation).Score), false},
		{"rmse", (*Evaluation).RMSE, false},
		{"mae", (*Evaluation).MAE, false},
	},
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

// FindMetric is a task's metric of that name, or for "" its default.
func FindMetric(name, task string) (Metric, error) {
	for _, metric := range metrics[task] {
		if name == "" || name == metric.Name {
			return metric, nil
		}
	}
	return Metric{}, fmt.Errorf(`the metric %q is not for a %s; use one of %s, or set "task"`, name, task, suggest.List(metricNames(task)))
}
