// Package pages reads a table's rows straight from its pages, which is faster than to have SQLite yield them.
//
// The pages come through the table sqlite_dbpage, so they are those of the caller's transaction. The layout is that of
// https://sqlite.org/fileformat2.html. Whatever is not plainly as expected is ErrUnusual, and the caller then has SQLite
// go on from that row: it knows a column's default, and what to say of a damaged page.
package pages

import (
	"encoding/binary"
	"errors"
	"io"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// ErrUnusual means that SQLite must read the remaining rows.
var ErrUnusual = errors.New("the rows cannot be read from their pages")

// A Reader yields some columns of a table's rows in the order of their rowids, each followed by its rowid.
type Reader struct {
	table
	stmt host.Stmt
	from int64 // the least rowid that has not been yielded
	err  error // that follows the records

	leaf    []byte // a copy, while its overflow pages are read
	bytes   []byte // of the records, end to end
	records []record
	next    int
	row     []value.Value
	decoder
}

type record struct {
	rowID int64
	end   int // in bytes
}

const (
	interiorPage, leafPage = 5, 13
	deepest                = 20 // as SQLite allows
	batchBytes             = 1 << 17
	batchRows              = 1 << 10
)

// Next returns a row that is valid until the next call.
func (r *Reader) Next() (_ []value.Value, err error) {
	if r.next == len(r.records) {
		if r.err == nil {
			r.fill()
		}
		if r.next == len(r.records) {
			return nil, r.err
		}
	}
	start, own := 0, r.records[r.next]
	if r.next > 0 {
		start = r.records[r.next-1].end
	}
	if r.next++; !r.decode(r.bytes[start:own.end], own.rowID, r.row) {
		return nil, ErrUnusual
	}
	return r.row, nil
}

func (r *Reader) Close() error { return r.stmt.Close() }

// fill copies the next records. It starts from the root each time, as the caller may have changed the table since the last.
func (r *Reader) fill() {
	defer func() {
		if recover() != nil { // an offset lay outside its page
			r.err = ErrUnusual
		}
	}()
	r.bytes, r.records, r.next = r.bytes[:0], r.records[:0], 0
	if r.err = r.visit(r.root, 0); r.err == nil {
		r.err = io.EOF
	} else if r.err == errFull {
		r.err = nil
	}
}

var errFull = errors.New("the batch is full")

// page is valid until the next is asked for.
func (r *Reader) page(number uint32) ([]byte, error) {
	if err := r.stmt.Bind([]value.Value{value.Int(int64(number))}); err != nil {
		return nil, err
	}
	row, err := r.stmt.Next()
	if err == io.EOF || err == nil && len(row[0].Bytes()) < r.usable {
		return nil, ErrUnusual
	} else if err != nil {
		return nil, err
	}
	return row[0].Bytes()[:r.usable:r.usable], nil
}

// visit adds the records below a page, from the rowid r.from on.
func (r *Reader) visit(number uint32, depth int) error {
	page, err := r.page(number)
	if err != nil {
		return err
	}
	cells := int(binary.BigEndian.Uint16(page[3:]))
	switch {
	case depth == deepest || number == 1 || cells == 0 && depth > 0:
		return ErrUnusual
	case page[0] == leafPage:
		return r.visitLeaf(page, cells)
	case page[0] != interiorPage:
		return ErrUnusual
	}
	cell := func(i int) []byte { return page[binary.BigEndian.Uint16(page[12+2*i:]):] }
	var children []uint32
	first := sort.Search(cells, func(i int) bool {
		greatest, _ := varint(cell(i)[4:])
		return int64(greatest) >= r.from
	})
	for i := first; i < cells; i++ {
		children = append(children, binary.BigEndian.Uint32(cell(i)))
	}
	for _, child := range append(children, binary.BigEndian.Uint32(page[8:])) {
		if err := r.visit(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) visitLeaf(page []byte, cells int) error {
	isCopied := false
	for i := range cells {
		cell := page[binary.BigEndian.Uint16(page[8+2*i:]):]
		size, sizeBytes := varint(cell)
		key, keyBytes := varint(cell[sizeBytes:])
		rowID, payload := int64(key), cell[sizeBytes+keyBytes:]
		if rowID < r.from && len(r.records) == 0 {
			continue
		} else if rowID < r.from || rowID+1 < rowID || size > mostRecordBytes {
			return ErrUnusual
		}
		local, end := r.localBytes(int(size)), len(r.bytes)+int(size)
		if r.bytes = append(r.bytes, payload[:local]...); local < int(size) {
			overflow := binary.BigEndian.Uint32(payload[local:])
			if !isCopied {
				r.leaf = append(r.leaf[:0], page...)
				page, isCopied = r.leaf, true
			}
			if err := r.addOverflow(overflow, end); err != nil {
				return err
			}
		}
		r.records, r.from = append(r.records, record{rowID, end}), rowID+1
	}
	if len(r.bytes) >= batchBytes || len(r.records) >= batchRows {
		return errFull
	}
	return nil
}

// mostRecordBytes leaves large rows to SQLite, which skips the columns that are not wanted.
const mostRecordBytes = 1 << 17

// localBytes returns how much of a record lies in its leaf.
func (r *Reader) localBytes(size int) int {
	most, least := r.usable-35, (r.usable-12)*32/255-23
	if size <= most {
		return size
	} else if local := least + (size-least)%(r.usable-4); local <= most {
		return local
	}
	return least
}

// addOverflow follows a chain of pages until the bytes reach some length.
func (r *Reader) addOverflow(number uint32, end int) error {
	for len(r.bytes) < end {
		page, err := r.page(number)
		if err != nil {
			return err
		}
		number, r.bytes = binary.BigEndian.Uint32(page), append(r.bytes, page[4:min(len(page), 4+end-len(r.bytes))]...)
	}
	return nil
}
