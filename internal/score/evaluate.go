package score

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
)

// An Evaluation is how a model did on a source.
type Evaluation struct {
	*Tally
	Rows, StoppedRows int
	Classes           []data.Value
	Warnings          []string

	model     *model.Header
	confusion map[[2]int]float64
	byShare   map[float64][2]float64 // of the second class → rows of each class
}

var errNoRows = errors.New("no rows to judge by: the source is empty, or every label is NULL")

// labelled starts reading a source as a model needs it.
func labelled(m *predict.Model, source data.Source) (*data.Labelled, error) {
	binding, err := m.Bind(data.NamesOf(source))
	if err != nil {
		return nil, err
	}
	return data.NewLabelled(source, binding, &m.Label, m.WeightColumn())
}

// Evaluate predicts every row that has a label.
func Evaluate(m *predict.Model, source data.Source) (*Evaluation, error) {
	rows, err := labelled(m, source)
	if err != nil {
		return nil, err
	}
	e := &Evaluation{Tally: NewTally(m.Header), model: m.Header, confusion: map[[2]int]float64{}, byShare: map[float64][2]float64{}}
	for stream := predict.NewStream(m, rows.Read); ; {
		switch vote, outcome, err := stream.Next(); {
		case err == nil:
			e.add(vote, outcome.Actual, outcome.Weight)
		case err != io.EOF:
			return nil, err
		case e.Rows == 0:
			return nil, errNoRows
		default:
			e.Classes, e.Warnings = rows.Classes, rows.Warnings()
			return e, nil
		}
	}
}

func (e *Evaluation) add(vote *predict.Vote, actual, weight float64) {
	e.Add(actual, vote.Encoded(), weight)
	e.Rows++
	if vote.Stopped() {
		e.StoppedRows++
	}
	if !e.regression {
		e.confusion[[2]int{int(actual), vote.Class()}] += weight
	}
	if len(e.model.Label.Categories) == 2 && actual < 2 {
		counts := e.byShare[vote.Share(1)]
		counts[int(actual)] += weight
		e.byShare[vote.Share(1)] = counts
	}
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
	Class                 data.Value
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
func (e *Evaluation) Baseline() float64 {
	right := 0.0
	for _, cell := range e.Confusion() {
		if cell.Actual == e.model.Report.Commonest {
			right += cell.Count
		}
	}
	return right / e.weight
}

// AUC is the chance that a row of the second class is given a higher share of
// it than a row of the first. It is NaN unless the rows have both of two classes.
func (e *Evaluation) AUC() float64 {
	var first, second, wins float64
	for _, share := range slices.Sorted(maps.Keys(e.byShare)) {
		counts := e.byShare[share]
		wins += counts[1] * (first + counts[0]/2)
		first, second = first+counts[0], second+counts[1]
	}
	if first == 0 || second == 0 {
		return math.NaN()
	}
	return wins / (first * second)
}
