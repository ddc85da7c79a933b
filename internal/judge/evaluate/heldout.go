package evaluate

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// An Answer is what a model of a number predicted for a row that it had not seen.
type Answer struct {
	schema.Outcome
	Row        []float64 // encoded
	Prediction float64
}

// A Sampler picks held-out rows at even steps, few enough for their answers to be kept in any budget.
type Sampler struct{ oneIn, seen int }

// NewSampler is for about that many rows of a model. It picks none if the model predicts a class.
func NewSampler(h *model.Header, rows int) *Sampler {
	const fewestRows, mostRows, mostCells = 200, 5000, 1 << 18
	if !h.IsRegression() {
		return &Sampler{}
	}
	kept := max(fewestRows, min(mostRows, mostCells/max(1, len(h.Features))))
	return &Sampler{oneIn: 1 + (rows-1)/kept}
}

// Picks reports whether the next row is one of the sample.
func (s *Sampler) Picks() bool {
	s.seen++
	return s.oneIn > 0 && s.seen%s.oneIn == 0
}

// AnswersAt returns the rows at some places of a dataset, which has that many features, with the prediction for each.
func AnswersAt(ctx context.Context, rows dataset.Dataset, features int, predictions map[int]float64) (answers []Answer) {
	if len(predictions) == 0 {
		return nil
	}
	for batch := range rows.Batches(ctx, dataset.WholeRows) {
		first, size := batch.Span()
		for i := range size {
			if prediction, isPicked := predictions[first+i]; isPicked {
				answers = append(answers, answerFor(batch, i, features, prediction))
			}
		}
	}
	return answers
}

func answerFor(batch dataset.Batch, i, features int, prediction float64) Answer {
	a := Answer{batch.Outcome(i), make([]float64, features), prediction}
	batch.Values(i, a.Row)
	return a
}
