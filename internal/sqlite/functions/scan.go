package functions

import (
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/pages"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A tableScan has SQLite yield a table's first rows, and takes the rest from its pages if it can. Each row
// comes with its rowid, so that either way can go on where the other stopped.
type tableScan struct {
	src     *localSource
	columns []int
	results string // the SQL of those, and of the rowid

	rest  host.Rows // nil while the source's own statement yields. That stays open, and so does its transaction.
	cells int
	// lacking has the columns that have only been NULL so far, as one is that an authorizer hides. The pages would show it.
	lacking []int
	last    int64
}

// fewCells are read about as quickly as the pages are found.
const fewCells = 1 << 14

func (s *tableScan) Next() (row []value.Value, err error) {
	if s.rest == nil {
		row, err = s.src.stmt.Next()
	} else if row, err = s.rest.Next(); err == pages.ErrUnusual {
		s.Close()
		sql := fmt.Sprintf("SELECT %s FROM %s WHERE source.%s > %d ORDER BY source.%[3]s", s.results, s.src.from, s.src.rowID(), s.last)
		if s.rest, _, err = s.src.prepareSource(sql); err == nil {
			row, err = s.rest.Next()
		}
	}
	if err != nil {
		return nil, err
	}
	if s.cells < fewCells {
		s.considerPages(row)
	}
	s.last = row[len(s.columns)].Int()
	return row[:len(s.columns)], nil
}

func (s *tableScan) considerPages(row []value.Value) {
	if s.cells > 0 && row[len(s.columns)].Int() <= s.last { // as under PRAGMA reverse_unordered_selects
		s.cells = fewCells
		return
	}
	s.lacking = slices.DeleteFunc(s.lacking, func(place int) bool { return !value.IsNull(row[place]) })
	if s.cells += len(row); s.cells >= fewCells && len(s.lacking) == 0 {
		if reader := pages.Open(s.src.conn, s.src.schema, s.src.table, s.columns, row); reader != nil {
			s.rest = reader
		}
	}
}

func (s *tableScan) Close() {
	if s != nil && s.rest != nil {
		s.rest.Close() // which only repeats the error of the last step
		s.rest = nil
	}
}
