package functions

import (
	"fmt"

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
	last  int64
}

// fewCells are read about as quickly as the pages are found.
const fewCells = 1 << 14

func (s *tableScan) Next() (row []value.Value, err error) {
	if s.rest == nil {
		row, err = s.src.stmt.Next()
	} else if row, err = s.rest.Next(); err == pages.ErrUnusual {
		s.Close()
		sql := fmt.Sprintf("SELECT %s FROM %s WHERE source.%s > %d", s.results, s.src.from, s.src.rowID(), s.last)
		if s.rest, _, err = s.src.prepareSource(sql); err == nil {
			row, err = s.rest.Next()
		}
	}
	if err != nil {
		return nil, err
	}
	s.last = row[len(s.columns)].Int()
	if before := s.cells; before < fewCells {
		if s.cells += len(row); s.cells >= fewCells {
			if reader := pages.Open(s.src.conn, s.src.schema, s.src.table, s.columns, row); reader != nil {
				s.rest = reader
			}
		}
	}
	return row[:len(s.columns)], nil
}

func (s *tableScan) Close() {
	if s != nil && s.rest != nil {
		s.rest.Close() // which only repeats the error of the last step
		s.rest = nil
	}
}
