package related

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Database runs a SELECT, and shows each of its rows. It is only called from the goroutine that it belongs to.
type Database func(sql string, visit func(row []value.Value) error) error

// A loader first hears which columns are wanted, and then reads each table once. A wanted column is filled when run returns.
type loader struct {
	budget.Limits
	scans   []*scan
	indexes map[string]*index
}

// A scan is the one reading of a table.
type scan struct {
	table   string
	columns []string
	takers  []func(row []value.Value) (bytes int)
}

// want calls take with some cells of each row, when the table is read. take returns the memory that it keeps.
func (l *loader) want(table string, columns []string, take func(cells []value.Value) (bytes int)) {
	at := slices.IndexFunc(l.scans, func(s *scan) bool { return s.table == table })
	if at < 0 {
		at, l.scans = len(l.scans), append(l.scans, &scan{table: table})
	}
	s, places, cells := l.scans[at], []int{}, make([]value.Value, len(columns))
	for _, name := range columns {
		if !slices.Contains(s.columns, name) {
			s.columns = append(s.columns, name)
		}
		places = append(places, slices.Index(s.columns, name))
	}
	s.takers = append(s.takers, func(row []value.Value) int {
		if len(places) == 1 {
			return take(row[places[0]:][:1])
		}
		for i, place := range places {
			cells[i] = row[place]
		}
		return take(cells)
	})
}

// column wants one value for each row. Its memory counts twice, for the copy that sorting makes.
func column[T any](l *loader, table string, columns []string, read func(cells []value.Value) (x T, bytes int)) *[]T {
	list := new([]T)
	l.want(table, columns, func(cells []value.Value) int {
		x, bytes := read(cells)
		if len(*list) == cap(*list) { // append would grow by too little at a time
			*list = slices.Grow(*list, len(*list))
		}
		*list = append(*list, x)
		return 2 * bytes
	})
	return list
}

// numbers wants a column's numbers or times. A cell that is neither is NULL.
func (l *loader) numbers(table string, c Column) *[]float64 {
	f := c.Feature()
	return column(l, table, []string{c.Name}, func(cells []value.Value) (float64, int) {
		if x, err := f.Encode(cells[0]); err == nil {
			return x, 8
		}
		return math.NaN(), 8
	})
}

// The marks of a category.
const lacking, having, unknown = 0, 1, 2

func (l *loader) marks(table, name string, category value.Value) *[]uint8 {
	return column(l, table, []string{name}, func(cells []value.Value) (uint8, int) {
		if value.IsNull(cells[0]) {
			return unknown, 1
		} else if value.Compare(cells[0], category) == 0 {
			return having, 1
		}
		return lacking, 1
	})
}

func (l *loader) cells(table, name string) *[]value.Value {
	return column(l, table, []string{name}, func(cells []value.Value) (value.Value, int) {
		return value.Clone(cells[0]), 24 + len(cells[0].Bytes())/2
	})
}

// index wants the keys of a link's table.
func (l *loader) index(link Link) *index {
	name := strings.Join(append([]string{link.Table, fmt.Sprint(link.Match)}, link.Key...), "\x00")
	if l.indexes[name] == nil {
		x := &index{match: link.Match}
		l.indexes[name], x.codes = x, l.codes(link.Table, link.Key, x)
	}
	return l.indexes[name]
}

// codes wants the number that some columns' values have in an index.
func (l *loader) codes(table string, columns []string, x *index) *[]int32 {
	return column(l, table, columns, x.add)
}

// times returns a function that gives the time of each row of a table, once all have been read.
func (l *loader) times(table string, d *Dating) func() []float64 {
	var parts []func() []float64
	for _, c := range d.Columns {
		own := l.numbers(table, c)
		parts = append(parts, func() []float64 { return *own })
	}
	for _, via := range d.Via {
		x := l.index(via.Link)
		codes, ofParent := l.codes(table, via.From, x), l.times(via.Table, &via.Dating)
		parts = append(parts, func() []float64 {
			rows, known, times := x.rows(), ofParent(), slices.Repeat([]float64{math.NaN()}, len(*codes))
			for i, code := range *codes {
				if code != none && rows[code] != none {
					times[i] = known[rows[code]]
				}
			}
			return times
		})
	}
	return func() []float64 {
		times := parts[0]()
		for _, part := range parts[1:] {
			for i, x := range part() {
				times[i] = max(times[i], x)
			}
		}
		return times
	}
}

func (l *loader) run(ctx context.Context, db Database) error {
	for _, s := range l.scans {
		work.Phase(ctx, "reading "+sqltext.Visible(s.table))
		if err := l.scan(ctx, db, s); err != nil {
			return fmt.Errorf("the related table %s: %w", suggest.Quote(s.table), err)
		}
	}
	return nil
}

func (l *loader) scan(ctx context.Context, db Database, s *scan) error {
	var names []string
	for _, name := range s.columns {
		names = append(names, "related."+sqltext.Quoted(name)) // qualified, as SQLite takes an unknown name for a text
	}
	queue := stream.NewQueue(l.Threads, func(values []value.Value) error {
		bytes := 0
		for row := range slices.Chunk(values, len(names)) {
			for _, take := range s.takers {
				bytes += take(row)
			}
		}
		return l.Memory.Grow(int64(bytes))
	})
	errRefused, rows := errors.New("the queue has the error"), 0
	err := db("SELECT "+strings.Join(names, ", ")+" FROM "+sqltext.Quoted(s.table)+" AS related", func(row []value.Value) error {
		if rows++; !queue.Put(row) {
			return errRefused
		} else if rows == math.MaxInt32 {
			return fmt.Errorf("it has more than %d rows", rows-1)
		} else if rows%(1<<14) == 0 {
			return ctx.Err()
		}
		return nil
	})
	return cmp.Or(queue.Close(), err)
}
