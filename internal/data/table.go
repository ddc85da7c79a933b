package data

import (
	"cmp"

	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"

	"errors"
	"fmt"
	"math"
)

// ErrNoRows means that a source had no row with a label.
var ErrNoRows = errors.New("no rows to learn from")

// A Table is encoded columns. Every row has a label and a weight above 0.
type Table struct {
	Label    *Column
	Classes  []uint16 // the label again, small enough for the cache; nil in regression
	Features []*Column
	Weights  []float64 // nil if every row weighs 1
	Folds    *Column   // the group or the time of each row, if one was named
	Places   []int     // of the rows in the source, from 0, if they were asked for
	Skipped  int       // rows without a label or with weight 0
	Warnings []string
	IsGroup  bool  // it is one group of tree_fit, whose options also serve the others
	Bytes    int64 // an estimate of the memory that training on it takes

	// A table on file has a Space. Its Classes and Weights are empty, though not nil
	// where they apply, and its columns can only be read by chunk or by Cursor.
	Space       *spill.Space
	FileWeights *Numbers

	// A table that stays with an engine has no cells here, only that many rows there.
	RemoteRows int
}

// Len is the number of rows.
func (t *Table) Len() int { return cmp.Or(t.RemoteRows, t.Label.Values.Len()) }

// Outcome is the label and the weight of a row in memory.
func (t *Table) Outcome(row int32) Outcome {
	return Outcome{Actual: t.Label.Values.At(int(row)), Weight: t.Weight(int(row))}
}

// Weight is the weight of a row.
func (t *Table) Weight(row int) float64 {
	if t.Weights == nil {
		return 1
	}
	return t.Weights[row]
}

// Row fills x with the encoded features of a row.
func (t *Table) Row(row int, x []float64) {
	for i, column := range t.Features {
		x[i] = column.Values.At(row)
	}
}

// ReadWeight reads a row's weight: a finite number, not below 0.
func ReadWeight(v Value) (float64, error) {
	n, ok := AsNumber(v)
	if weight := n.Float(); ok && weight >= 0 && !math.IsInf(weight, 0) {
		return weight, nil
	}
	return 0, fmt.Errorf("a weight must be a finite number that is not negative, but got %s", Describe(v))
}

// CheckTotalWeight refuses weights whose sum would overflow in the formulas.
func CheckTotalWeight(total float64) error {
	if !(total <= 1e305) {
		return errors.New("the weights add up to more than 1e305; scale them down")
	}
	return nil
}

// noteOutcomes gives the labels and weights their quick forms, unless they are on file.
func (t *Table) noteOutcomes(weights *Numbers) {
	rows := t.Len()
	if t.Space != nil {
		rows, t.FileWeights = 0, weights
	}
	if t.Label.Kind == Categorical {
		t.Classes = make([]uint16, rows)
		for row := range t.Classes {
			t.Classes[row] = uint16(t.Label.Values.At(row))
		}
	}
	if weights != nil {
		t.Weights = make([]float64, rows)
		for row := range t.Weights {
			t.Weights[row] = weights.At(row)
		}
	}
}

// Spill moves a table from memory to files of that space.
func (t *Table) Spill(space *spill.Space) {
	file := space.NewFile()
	t.Space, t.Bytes = space, fileBytes(space, len(t.Features)+1)
	for _, column := range append([]*Column{t.Label}, t.Features...) {
		column.Values.spillTo(file)
		t.Bytes += int64(column.Bytes())
	}
	var weights *Numbers
	if t.Weights != nil {
		weights = &Numbers{file: file}
		for _, weight := range t.Weights {
			weights.Append(weight)
		}
	}
	t.noteOutcomes(weights)
}

// fileBytes estimates the memory of a table on file: a chunk of each column, and some blocks.
func fileBytes(space *spill.Space, columns int) int64 {
	return int64(columns)*(10*chunkSize) + 8*int64(space.BlockBytes)
}

// A WeightSummary is what a table's rows weigh.
type WeightSummary struct {
	Total, Lightest float64
	AreWhole        bool
	Support         []float64 // of each class
}
