package metrics

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An Evaluation is how a model did on some rows.
type Evaluation struct {
	*Tally
	Probabilities *Probabilities // nil unless asked for
	*Losses                      // nil for classes
	Forecasts
	Rows, StoppedRows int
	inRange           float64 // the weight of the rows whose label lay in their range
	Classes           []value.Value
	Warnings          []string

	isFull    bool
	commonest int
	confusion map[[2]int]float64
}

// NewEvaluation starts one. A full one also judges ranges, or probabilities, which takes memory for each that is distinct.
func NewEvaluation(h *model.Header, isFull bool) *Evaluation {
	e := &Evaluation{Tally: NewTally(h), isFull: isFull, Classes: h.Label.Categories, commonest: h.Report.Commonest, confusion: map[[2]int]float64{}}
	if h.IsRegression() {
		e.Losses = NewLosses(h)
	} else if isFull {
		e.Probabilities = newProbabilities(len(e.Classes))
	}
	return e
}

// Add counts one row.
func (e *Evaluation) Add(vote *predict.Vote, o schema.Outcome) {
	e.Tally.Add(o.Actual, vote.Encoded(), o.Weight)
	e.Rows++
	if vote.Stopped() {
		e.StoppedRows++
	}
	if e.regression {
		e.Losses.Add(o.Actual, vote.Encoded(), o.Weight)
		e.Forecasts.add(vote, o)
		if e.isFull && vote.Quantile(model.LowChance) <= o.Actual && o.Actual <= vote.Quantile(model.HighChance) {
			e.inRange += o.Weight
		}
	} else {
		e.confusion[[2]int{int(o.Actual), vote.Class()}] += o.Weight
	}
	if e.Probabilities != nil {
		e.Probabilities.add(vote, int(o.Actual), o.Weight)
	}
}

// InRange returns the share of the rows whose label lay in their range.
func (e *Evaluation) InRange() float64 { return e.inRange / e.Tally.weight }

// Bytes estimates the memory of what has been counted, and of working out the figures.
func (e *Evaluation) Bytes() int64 {
	const perCell, perScore = 80, 90
	bytes := perCell * len(e.confusion)
	if e.Probabilities != nil {
		bytes += perScore * e.Probabilities.scores
	}
	return int64(bytes)
}

// A Cell of the confusion matrix counts the rows of one class predicted as one.
type Cell struct {
	Actual, Predicted int
	Count             float64
}

// Confusion lists the cells that are not empty, in order.
func (e *Evaluation) Confusion() []Cell {
	var cells []Cell
	for pair, count := range e.confusion {
		cells = append(cells, Cell{pair[0], pair[1], count})
	}
	slices.SortFunc(cells, func(a, b Cell) int { return cmp.Or(a.Actual-b.Actual, a.Predicted-b.Predicted) })
	return cells
}

// A ClassScore is how well one class was found. A rate with no rows under it is 0.
type ClassScore struct {
	Class                 value.Value
	Precision, Recall, F1 float64
	Support               float64
}

// ByClass scores each class that occurs or is predicted, and gives their mean F1.
func (e *Evaluation) ByClass() (scores []ClassScore, macroF1 float64) {
	counts := make([]struct{ actual, predicted, right float64 }, len(e.Classes))
	for _, cell := range e.Confusion() {
		counts[cell.Actual].actual += cell.Count
		counts[cell.Predicted].predicted += cell.Count
		if cell.Actual == cell.Predicted {
			counts[cell.Actual].right = cell.Count
		}
	}
	rate := func(part, whole float64) float64 { return part / max(whole, math.SmallestNonzeroFloat64) }
	for class, c := range counts {
		if c.actual+c.predicted > 0 {
			f1 := rate(2*c.right, c.actual+c.predicted)
			scores = append(scores, ClassScore{e.Classes[class], rate(c.right, c.predicted), rate(c.right, c.actual), f1, c.actual})
			macroF1 += f1
		}
	}
	return scores, macroF1 / float64(len(scores))
}

// Baseline is the accuracy of always guessing the commonest training class.
func (e *Evaluation) Baseline() float64 { return e.ShareOf(e.Classes[e.commonest]) }

// BalancedAccuracy is the mean recall of the classes that occur.
func (e *Evaluation) BalancedAccuracy() float64 {
	var recalls []float64
	scores, _ := e.ByClass()
	for _, class := range scores {
		if class.Support > 0 {
			recalls = append(recalls, class.Recall)
		}
	}
	return info.Total(recalls) / float64(len(recalls))
}

// ShareOf is the accuracy of always guessing one class.
func (e *Evaluation) ShareOf(class value.Value) (share float64) {
	for _, cell := range e.Confusion() {
		if value.Compare(e.Classes[cell.Actual], class) == 0 {
			share += cell.Count
		}
	}
	return share / e.Tally.weight
}
