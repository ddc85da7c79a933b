package pages

import (
	"encoding/binary"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// RowID stands for the rowid among the columns.
const RowID = -1

// A table says where its pages are.
type table struct {
	root   uint32
	usable int // bytes of a page
}

// These are SQLite's rules for a column's affinity, which it tries in this order.
var (
	otherType = pattern.Lazy(`(?i)int|char|clob|text|blob`)
	realType  = pattern.Lazy(`(?i)real|floa|doub`)
)

// Open goes on after a row that SQLite has yielded, which ends with its rowid. It reads that row again, and returns nil
// unless it finds the same. Most SQLites lack sqlite_dbpage, and get nil too.
func Open(conn host.Conn, schema, name string, columns []int, last []value.Value) *Reader {
	args := []value.Value{value.Text(name), value.Text(schema)}
	described, err := host.Query(conn, `SELECT type, pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1, ?2) WHERE origin = 'pk'), hidden,
		(SELECT rootpage FROM `+sqltext.Quoted(schema)+`.sqlite_master WHERE type = 'table' AND name = ?1) FROM pragma_table_xinfo(?1, ?2)`, args...)
	if err != nil || len(described) <= max(0, slices.Max(columns)) || slices.ContainsFunc(described, func(column []value.Value) bool { return column[2].Int() != 0 }) {
		return nil
	}
	r := &Reader{table: table{root: uint32(described[0][3].Int()), usable: fileHeader}, from: last[len(columns)].Int(), row: make([]value.Value, len(last))}
	r.rowIDs = []int{len(columns)}
	for place, column := range columns {
		if column == RowID || described[column][1].Int() != 0 { // a primary key without an index is the rowid
			r.rowIDs = append(r.rowIDs, place)
			continue
		}
		for len(r.fields) <= column {
			r.fields = append(r.fields, field{place: -1})
		}
		if r.fields[column].place >= 0 {
			r.copies = append(r.copies, [2]int{place, r.fields[column].place})
			continue
		}
		declared := described[column][0].Bytes()
		r.fields[column] = field{place, realType().Match(declared) && !otherType().Match(declared)}
	}
	if r.stmt, _, err = conn.Prepare("SELECT data FROM sqlite_dbpage(" + sqltext.String(schema) + ") WHERE pgno = ?"); err != nil {
		return nil
	}
	isSame := func(a, b value.Value) bool { return a.Type() == b.Type() && value.Compare(a, b) == 0 }
	if r.readFileHeader() {
		if again, err := r.Next(); err == nil && slices.EqualFunc(again, last, isSame) {
			return r
		}
	}
	r.Close()
	return nil
}

const fileHeader = 100

// readFileHeader reports false unless the texts are in UTF-8.
func (r *Reader) readFileHeader() bool {
	const pageSizeAt, reservedAt, encodingAt, utf8 = 16, 20, 56, 1
	header, err := r.page(1)
	if err != nil {
		return false
	}
	size := int(header[pageSizeAt])<<8 | int(header[pageSizeAt+1])<<16 // so 1 is 65,536
	r.usable = size - int(header[reservedAt])
	return r.usable >= fileHeader && binary.BigEndian.Uint32(header[encodingAt:]) == utf8
}
