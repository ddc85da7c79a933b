package data

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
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
}

// Len is the number of rows.
func (t *Table) Len() int { return t.Label.Values.Len() }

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

func (raw *rawTable) encode(ctx context.Context, r roles, choices Choices, limits Limits) (*Table, error) {
	t := &Table{Bytes: raw.bytes(), IsGroup: raw.isGroup}
	rows, numeric := raw.columns[0].labelled(choices.Missing)
	var err error
	if r.weight >= 0 {
		if rows, t.Weights, err = raw.columns[len(raw.columns)-1].asWeights(rows); err != nil {
			return nil, err
		}
	}
	dropped := raw.columns[0].cells.Len() - len(rows)
	if t.Skipped = raw.skipped + dropped; len(rows) == 0 && t.Skipped > 0 {
		return nil, fmt.Errorf("%w: all %d have a NULL label or a weight of 0", ErrNoRows, t.Skipped)
	} else if len(rows) == 0 {
		return nil, fmt.Errorf("%w: the source is empty", ErrNoRows)
	}

	for i := 0; raw.places != nil && i < len(rows); i++ {
		t.Places = append(t.Places, raw.places[rows[i]])
	}
	if r.folds >= 0 {
		column := raw.columns[1+len(r.features)]
		column.keep(rows)
		if t.Folds, err = column.asFolds(choices); err != nil {
			return nil, err
		}
	}

	columns := make([]*Column, 1+len(r.features))
	problems, numbersRows := make([]error, len(columns)), make([]bool, len(columns))
	threads := limits.Threads
	if len(rows)*len(columns) < 1<<14 {
		threads = 1
	}
	var categories atomic.Int64
	err = work.Each(ctx, threads, len(columns), func(_, i int) error {
		column := raw.columns[i]
		if dropped > 0 {
			column.keep(rows)
		}
		if i == 0 {
			columns[i], t.Warnings, problems[i] = column.asLabel(choices.Task, numeric, choices.Missing)
		} else {
			numbersRows[i] = column.numbersRows(t.Skipped)
			columns[i], problems[i] = column.asFeature(r.features[i-1], choices.Missing)
		}
		*column = rawColumn{}
		if problems[i] != nil {
			return nil // reported below, the leftmost first
		}
		return limits.Memory.Check(t.Bytes + categoryBytes*categories.Add(int64(len(columns[i].Categories))))
	})
	if first := slices.IndexFunc(problems, func(err error) bool { return err != nil }); first >= 0 {
		return nil, problems[first]
	} else if err != nil {
		return nil, err
	}
	t.Bytes += categoryBytes * categories.Load()
	t.Label = columns[0]
	if doubt := t.Label.doubt(); doubt != "" {
		t.Warnings = append(t.Warnings, doubt)
	}
	t.noteClasses()
	t.chooseFeatures(columns[1:], numbersRows[1:], r.features)
	if r.repeated != nil {
		t.Warnings = append(t.Warnings, fmt.Sprintf("Left out for repeating an earlier column's name: %s. To use such a column, rename it with AS.", suggest.List(r.repeated)))
	}
	return t, nil
}

func (t *Table) noteClasses() {
	if t.Label.Kind == Categorical {
		t.Classes = make([]uint16, t.Len())
		for row := range t.Classes {
			t.Classes[row] = uint16(t.Label.Values.At(row))
		}
	}
}

func (c *rawColumn) asFeature(role featureRole, missing []string) (*Column, error) {
	switch {
	case role.categorical:
		return c.asCategories(missing), nil
	case role.numeric:
		column, err := c.asNumbers(missing)
		if err == nil {
			column.Cuts = role.cuts
		}
		return column, err
	}
	return c.infer(missing), nil
}

// asWeights reads the weights of rows, and drops the rows that weigh nothing.
func (c *rawColumn) asWeights(rows []int32) (kept []int32, weights []float64, err error) {
	kept, total := rows[:0], 0.0
	for _, row := range rows {
		weight, err := ReadWeight(c.at(int(row)))
		if err != nil {
			return nil, nil, fmt.Errorf("column %s: %w", suggest.Quote(c.name), err)
		}
		if weight > 0 {
			kept, weights, total = append(kept, row), append(weights, weight), total+weight
		}
	}
	return kept, weights, CheckTotalWeight(total)
}

// chooseFeatures takes the columns that do more than name rows, or all if none does.
func (t *Table) chooseFeatures(columns []*Column, numbersRows []bool, roles []featureRole) {
	var leftOut []string
	for i, column := range columns {
		isUsed := roles[i].listed || !numbersRows[i] && !column.namesRows()
		if isUsed {
			t.Features = append(t.Features, column)
		}
		doubt := column.doubt()
		if doubt != "" && !roles[i].categorical && !numbersRows[i] {
			if !isUsed {
				doubt += " Until then it is left out."
			}
			t.Warnings = append(t.Warnings, doubt)
		} else if !isUsed {
			leftOut = append(leftOut, column.Name)
		}
	}
	if len(t.Features) == 0 {
		t.Features = columns
	} else if len(leftOut) > 0 {
		t.Warnings = append(t.Warnings, fmt.Sprintf(
			`Left out for only naming rows: %s. To use such a column, list it in "features".`, suggest.List(leftOut)))
	}
}
