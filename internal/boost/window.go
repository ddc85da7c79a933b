package boost

import (
	"context"
	"iter"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A table on file is seen through a window: a Table in memory that holds one
// block of its rows. So the losses and the counting are the same code for both.

// NewFileTable is NewTable for rows on file.
func NewFileTable(ctx context.Context, table *data.Table, file *binned.File, s *grow.Settings) *Table {
	t := newTable(table, file.Bins, s)
	t.file, t.unitSupport = file, 1
	t.measure(t.all(ctx))
	return t
}

// A window is one block of a table's rows.
type window struct {
	Table
	block spill.Block
	rows  []int32 // those that have been picked
}

func (t *Table) newWindow() *window {
	w := &window{Table: *t}
	w.Table.Table = &data.Table{Label: t.Label, Features: t.Features}
	return w
}

// read moves the window, and reads the labels and weights.
func (w *window) read(start, rows int) {
	b := &w.block
	w.file.Read(b, start, rows, binned.LabelsColumn, binned.WeightsColumn)
	if w.Table.rows = rows; w.Label.Kind == data.Categorical {
		w.Classes = spill.Column[uint16](b, binned.LabelsColumn)
	} else {
		w.labels = spill.Column[float64](b, binned.LabelsColumn)
		for i := range w.labels {
			w.labels[i] /= w.scale
		}
	}
	if weights := spill.Column[float64](b, binned.WeightsColumn); len(weights) > 0 {
		w.Weights = weights
	}
	w.weigh()
	w.countUnits()
}

// pick lists the window's rows that are not among some ascending places, and that isDrawn accepts.
func (w *window) pick(leftOut []int32, isDrawn func(place int32) bool) []int32 {
	start := int32(w.block.Start)
	next, _ := slices.BinarySearch(leftOut, start)
	w.rows = w.rows[:0]
	for row := range int32(w.block.Len) {
		if next < len(leftOut) && leftOut[next] == start+row {
			next++
		} else if isDrawn == nil || isDrawn(start+row) {
			w.rows = append(w.rows, row)
		}
	}
	return w.rows
}

// spans cuts the rows into stretches of that size.
func (t *Table) spans(ctx context.Context, size int) iter.Seq2[int, int] {
	return func(yield func(start, rows int) bool) {
		for start := 0; start < t.rows; start += size {
			if work.Abort(ctx.Err()); !yield(start, min(size, t.rows-start)) {
				return
			}
		}
	}
}

// windows yields all rows but those at some ascending places.
func (t *Table) windows(ctx context.Context, leftOut []int32) parts {
	return func(yield func(*Table, []int32) bool) {
		w := t.newWindow()
		for start, rows := range t.spans(ctx, t.file.BlockRows()) {
			if w.read(start, rows); !yield(&w.Table, w.pick(leftOut, nil)) {
				return
			}
		}
	}
}

// Subset is a table in memory of the labels and weights of some rows, in that order.
func (t *Table) Subset(ctx context.Context, rows []int32) *Table {
	some := &t.newWindow().Table
	some.file, some.rows, some.inOrder = nil, len(rows), data.UpTo(int32(len(rows)))
	some.labels, some.weights, some.units = nil, nil, nil
	if t.Classes != nil {
		some.Classes = make([]uint16, len(rows))
	} else {
		some.labels = make([]float64, len(rows))
	}
	if t.Weights != nil {
		some.Weights = make([]float64, len(rows))
	}
	wanted, first := data.UpTo(len(rows)), int32(0)
	slices.SortFunc(wanted, func(a, b int) int { return int(rows[a] - rows[b]) })
	for part := range t.all(ctx) {
		for ; len(wanted) > 0 && int(rows[wanted[0]]-first) < part.rows; wanted = wanted[1:] {
			to, from := wanted[0], rows[wanted[0]]-first
			if t.Classes != nil {
				some.Classes[to] = part.Classes[from]
			} else {
				some.labels[to] = part.labels[from]
			}
			if t.Weights != nil {
				some.Weights[to] = part.Weights[from]
			}
		}
		first += int32(part.rows)
	}
	some.weigh()
	some.countUnits()
	return some
}
