package id3

import (
	"context"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	training "github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/study/crossvalidate"
)

// Train learns to predict the column label from the source's other columns.
func Train(ctx context.Context, source Source, label string, options Options) (*Model, error) {
	m, err := learn.Train(ctx, source, label, training.Options(options))
	if err != nil {
		return nil, err
	}
	return newModel(m), nil
}

// A CrossValidation is how models did on rows that they were not trained on.
// A score is accuracy, or R² for a regression.
type CrossValidation struct {
	Mean, Stddev float64
	Scores       []float64 // of each fold
	Leaves       float64   // of the folds' models, on average
}

// CrossValidate parts the rows into stratified folds, and scores each fold
// with a model that [Train] would learn from the others.
func CrossValidate(ctx context.Context, source Source, label string, folds int, options Options) (CrossValidation, error) {
	cv, err := crossvalidate.Score(ctx, source, label, training.Options(options), &folds, "")
	return CrossValidation{cv.Mean, cv.Stddev, cv.Scores, cv.Leaves}, err
}
