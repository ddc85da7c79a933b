// Package ingest reads a source into columns. It keeps the values as they are until it has
// seen them all, and then types each column, encodes it, and warns of what looks amiss.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// MaxRows is the most rows that a table may have.
const MaxRows = math.MaxInt32

// ErrNoRows means that a source had no row with a label.
var ErrNoRows = errors.New("no rows to learn from")

// ErrNoFeatures means that a source had nothing but the label.
var ErrNoFeatures = errors.New("no column is left to learn from; the source needs a feature beside the label")

// A Result is the columns of a source, and what reading them has shown.
type Result struct {
	*dataset.Columns
	Uses     []Use // of each of Features
	Skipped  int   // rows without a label, or with a weight of 0
	Warnings []string

	// Time is the column of the option "time", if series are named or sought. Its cells are those of the tag dataset.Group.
	Time        *dataset.Column
	TimeExample value.Value // its latest cell, as it was read

	// These are only found if Choices.SeeksGroups.
	People      *dataset.Column   // the column that names people and repeats, as hashes; of several, that of fewest values
	Aside       []*dataset.Column // other columns that are no features, and may name groups
	LikelyGroup string            // a column that is named like a customer's, and whose values repeat
}

// A Use says what may be made of a column.
type Use struct {
	IsFeature     bool // as it is; if not, only what is derived from it may be
	IsText        bool
	IsTextUnasked bool // so its words must first beat luck
	IsListed      bool // by an option, so it is never taken for the group
	HasParts      bool // of a date
	// OfSeries says that the column names a time series, or has its times. The model keeps it whole, and of times the trees see only the parts that come round again.
	OfSeries      bool
	HasStatistics bool // if it turns out to hold codes
}

// Read types and encodes the columns of a source. It calls the source only
// from the calling goroutine.
func Read(ctx context.Context, space *spill.Space, source stream.Source, choices Choices) (*Result, error) {
	r, err := choices.resolve(source)
	if err != nil {
		return nil, err
	}
	raw := &rawTable{space: space.Sub(space.Threads)}
	if records, ok := source.(*Records); ok {
		err = raw.take(records, r.columns())
	} else {
		err = raw.read(ctx, source, r.columns(), choices)
	}
	if err != nil {
		return nil, err
	}
	work.Phase(ctx, "typing columns")
	return work.Supervise(ctx, func(ctx context.Context) (*Result, error) { return raw.encode(ctx, space.Memory, r, choices) })
}

// A rawTable is a label's column followed by others.
type rawTable struct {
	columns    []*rawColumn
	skipped    int
	space      *spill.Space // of the columns alone
	hasSpilled bool
}

func (t *rawTable) rows() int { return t.columns[0].cells.Len() }

func (t *rawTable) bytes() (total int64) {
	for _, column := range t.columns {
		total += column.bytes()
	}
	return total
}

// add stores rows that lie end to end. Once they take half of the budget they go to a
// file, if they may, as learning from them needs the other half.
func (t *rawTable) add(values []value.Value, maySpill bool) error {
	for i := 0; i < len(t.columns) && len(values) > 0; i++ {
		t.columns[i].addEvery(len(t.columns), values[i:])
	}
	if maySpill && !t.hasSpilled && !t.space.Memory.Fits(2*t.bytes()-t.space.Memory.Bytes()) {
		t.hasSpilled = true
		t.space.UseFiles()
		file := t.space.NewFile()
		for _, column := range t.columns {
			column.SpillTo(file)
		}
	}
	return t.space.Memory.GrowTo(t.bytes())
}

func (t *rawTable) startColumns(source stream.Source, columns []int) (err error) {
	for _, column := range columns {
		raw := &rawColumn{name: source.Columns()[column]}
		if relation, ok := source.(stream.Relation); ok {
			if raw.isKey, err = relation.IsKey(column); err != nil {
				return err
			}
		}
		t.columns = append(t.columns, raw)
	}
	return nil
}

// read stores the rows that have a label. If their origins are wanted, those are the last column.
func (t *rawTable) read(ctx context.Context, source stream.Source, columns []int, choices Choices) error {
	if err := t.startColumns(source, columns); err != nil {
		return err
	}
	if choices.KeepsOrigins {
		t.columns = append(t.columns, &rawColumn{})
	}
	errRefused := errors.New("the queue has the error")
	queue := stream.NewQueue(t.space.Threads, func(values []value.Value) error { return t.add(values, choices.MaySpill) })
	var withOrigin []value.Value
	seen := 0
	err := stream.Each(source, columns, func(row []value.Value) error {
		if choices.KeepsOrigins {
			withOrigin = append(append(withOrigin[:0], row...), value.Int(int64(seen)))
			row = withOrigin
		}
		seen++
		switch {
		case value.IsNull(row[0]):
			t.skipped++
		case seen-t.skipped == MaxRows:
			return fmt.Errorf("the source has more than %d rows; train on a sample", MaxRows-1)
		case !queue.Put(row):
			return errRefused
		}
		if seen%(1<<14) != 0 {
			return nil
		}
		work.Phase(ctx, fmt.Sprintf("reading row %d", seen))
		return ctx.Err()
	})
	return cmp.Or(queue.Close(), err)
}
