package data

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"

	"context"
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/sqlite-dtree/sqlite-dtree/internal/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// MaxRows is the most rows that a table may have.
const MaxRows = math.MaxInt32

// Limits are the resources that a job may use.
type Limits struct {
	Threads int
	Memory  *budget.Budget
}

// MachineLimits are all cores, and the memory that the machine can spare.
func MachineLimits() Limits { return Limits{Threads: runtime.GOMAXPROCS(0), Memory: &budget.Budget{}} }

// Read types and encodes the columns of a source. It calls the source only
// from the calling goroutine.
func Read(ctx context.Context, source Source, choices Choices, limits Limits) (*Table, error) {
	r, err := choices.resolve(NamesOf(source))
	if err != nil {
		return nil, err
	}
	var raw *rawTable
	if records, ok := source.(*Records); ok {
		raw = records.pick(r.columns())
	} else if raw, err = readRaw(ctx, source, r.columns(), choices, limits); err != nil {
		return nil, err
	}
	work.Phase(ctx, "typing columns")
	return work.Supervise(ctx, func(ctx context.Context) (*Table, error) { return raw.encode(ctx, r, choices, limits) })
}

// A rawTable is a label's column followed by others.
type rawTable struct {
	columns           []*rawColumn
	skipped           int
	places            []int // of the rows in the source, if they were asked for
	isBinned, isGroup bool
	space             *spill.Space // once it is on file
}

// TrainingBytes estimates the memory for training on a table without texts:
// each cell raw and in a sorted list, and the grower's notes on each row.
func TrainingBytes(rows, columns int) int64 { return int64(rows) * int64(17*columns+64) }

// SortedBytes is the part of TrainingBytes that training with bins does not need.
func SortedBytes(rows, columns int) int64 { return int64(rows) * int64(8*columns) }

func (t *rawTable) spill(space *spill.Space) {
	file := space.NewFile()
	t.space = space
	for _, column := range t.columns {
		column.spillTo(file)
	}
}

func (t *rawTable) bytes() int64 {
	rows := t.columns[0].cells.Len()
	total := TrainingBytes(rows, len(t.columns))
	if t.space != nil {
		total = fileBytes(t.space, len(t.columns))
	} else if t.isBinned {
		total -= SortedBytes(rows, len(t.columns))
	}
	for _, column := range t.columns {
		total += column.pool.bytes
	}
	return total
}

// add stores rows that lie end to end.
func (t *rawTable) add(values []Value) {
	for i, column := range t.columns {
		if i < len(values) {
			column.addEvery(len(t.columns), values[i:])
		}
	}
}

func readRaw(ctx context.Context, source Source, columns []int, choices Choices, limits Limits) (*rawTable, error) {
	table := &rawTable{isBinned: choices.IsBinned}
	for _, column := range columns {
		raw := &rawColumn{name: source.Columns()[column]}
		if relation, ok := source.(Relation); ok {
			var err error
			if raw.isKey, err = relation.IsKey(column); err != nil {
				return nil, err
			}
		}
		table.columns = append(table.columns, raw)
	}

	// Past the budget rows are only counted, for a while, to say what is needed.
	const mostCellsOnlyCounted = 50_000_000
	errEnough := errors.New("enough rows counted")
	errFull := errors.New("the table has outgrown its memory")
	queue := NewQueue(limits.Threads, func(values []Value) error {
		table.add(values)
		if choices.Space != nil && table.space == nil && !limits.Memory.Fits(table.bytes()) {
			table.spill(choices.Space)
		}
		if !limits.Memory.Fits(table.bytes()) {
			if table.space != nil {
				return limits.Memory.Check(table.bytes())
			}
			return errFull
		}
		return nil
	})
	rows, onlyCounted := 0, 0
	err := Each(source, columns, func(row []Value) error {
		if IsNull(row[0]) {
			table.skipped++
		} else if rows++; rows == MaxRows {
			return fmt.Errorf("the source has more than %d rows; train on a sample", MaxRows-1)
		} else if !queue.Put(row) {
			if onlyCounted += len(row) + 8; onlyCounted > mostCellsOnlyCounted || choices.Space != nil {
				return errEnough
			}
		}
		if choices.KeepsPlaces && onlyCounted == 0 && !IsNull(row[0]) {
			table.places = append(table.places, rows+table.skipped-1)
		}
		if seen := rows + table.skipped; seen%(1<<14) == 0 {
			work.Phase(ctx, fmt.Sprintf("reading row %d", seen))
			return ctx.Err()
		}
		return nil
	})
	if failed := queue.Close(); failed != nil && failed != errFull {
		return nil, failed
	}
	if table.space != nil {
		return table, err
	}
	need := int64(float64(table.bytes()) * float64(rows) / float64(max(1, table.columns[0].cells.Len())))
	switch {
	case err == errEnough:
		return nil, limits.Memory.Refuse("more than", need)
	case err != nil:
		return nil, err
	}
	return table, limits.Memory.Check(need)
}
