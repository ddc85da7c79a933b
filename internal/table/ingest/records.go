package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Records gathers rows that arrive one at a time as names and values, and may
// differ in their names. It is a Source that only Read can read.
type Records struct {
	label   *rawColumn
	fields  []*field
	byName  map[string]*field
	folded  []byte
	place   int // of the next value in its row
	skipped int
	memory  *budget.Account
	pool    int64
}

type field struct {
	rawColumn
	place int // the earliest in any row, which orders columns whatever the row order
}

// NewRecords starts a table with a label of that name.
func NewRecords(label string, memory *budget.Account) *Records {
	return &Records{label: &rawColumn{name: label}, byName: map[string]*field{}, memory: memory}
}

// Len is the number of rows that have been ended.
func (r *Records) Len() int { return r.label.cells.Len() }

// Skip counts a row that has no label.
func (r *Records) Skip() { r.skipped++ }

// Add gives the current row a value. Of equal names, the first counts.
func (r *Records) Add(name []byte, v value.Value) error {
	r.folded = stream.AppendFolded(r.folded[:0], name)
	f := r.byName[string(r.folded)]
	if f == nil {
		if len(r.fields) == schema.MaxFeatures {
			return fmt.Errorf("the rows have more than %d different keys, which is the limit", schema.MaxFeatures)
		}
		if err := r.checkMemory(); err != nil {
			return err
		}
		f = &field{rawColumn{name: string(name)}, r.place}
		r.byName[string(r.folded)] = f
		if string(r.folded) != stream.Fold(r.label.name) { // the label is no feature
			r.fields = append(r.fields, f)
		}
	}
	if string(name) < f.name {
		f.name = string(name)
	}
	f.place = min(f.place, r.place)
	r.place++
	f.fill(r.Len())
	if f.cells.Len() == r.Len() {
		r.store(&f.rawColumn, v)
	}
	return nil
}

// End gives the current row its label, and starts the next.
func (r *Records) End(label value.Value) error {
	r.store(r.label, label)
	r.place = 0
	if r.Len() == MaxRows {
		return fmt.Errorf("there are more than %d rows; train on a sample", MaxRows-1)
	}
	return r.checkMemory()
}

func (r *Records) store(column *rawColumn, v value.Value) {
	before := column.pool.Bytes()
	column.add(v)
	r.pool += column.pool.Bytes() - before
}

// Bytes is about the memory for growing a tree on the rows.
func (r *Records) Bytes() int64 {
	const cellBytes, rowBytes = 17, 64 // a value and its place in a sorted list; the grower's notes
	return int64(r.Len())*int64(cellBytes*(len(r.fields)+1)+rowBytes) + r.pool
}

// checkMemory refuses the rows as soon as a tree could not be grown on them.
func (r *Records) checkMemory() error { return r.memory.GrowTo(r.Bytes()) }

// fill adds NULL for the rows that lacked the field.
func (f *field) fill(rows int) {
	for f.cells.Len() < rows {
		f.add(value.Value{})
		f.traits |= schema.Optional
	}
}

// Columns names the label and then the fields.
func (r *Records) Columns() []string {
	slices.SortFunc(r.fields, func(a, b *field) int {
		return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.name, b.name))
	})
	names := []string{r.label.name}
	for _, f := range r.fields {
		names = append(names, f.name)
	}
	return names
}

// Next fails: the rows are already in columns, which Read takes as they are.
func (r *Records) Next() ([]value.Value, error) { return nil, errors.ErrUnsupported }

// take makes the table of some of the records' columns.
func (t *rawTable) take(r *Records, columns []int) error {
	t.columns, t.skipped = []*rawColumn{r.label}, r.skipped
	for _, column := range columns[1:] {
		f := r.fields[column-1]
		f.fill(r.Len())
		t.columns = append(t.columns, &f.rawColumn)
	}
	return t.space.Memory.GrowTo(t.bytes())
}
