package pages

import (
	"encoding/binary"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// varint reads SQLite's kind: big-endian, and with eight bits in its ninth byte. A cut one has the length 0.
func varint(bytes []byte) (x uint64, length int) {
	for i, b := range bytes {
		if i == 8 {
			return x<<8 | uint64(b), 9
		} else if x = x<<7 | uint64(b&0x7f); b < 0x80 {
			return x, i + 1
		}
	}
	return 0, 0
}

// A decoder puts some fields of a record at their places in a row.
type decoder struct {
	fields []field  // up to the last that is wanted
	rowIDs []int    // the places that have the rowid
	copies [][2]int // a place, and the earlier one that has the same field
}

type field struct {
	place  int  // −1 if it is not wanted
	isReal bool // so that a whole number, which is stored as an integer, is a float
}

// The serial types of a record's fields. Those from 1 to 6 are integers.
const null, float, zero, one, firstBlob = 0, 7, 8, 9, 12

var sizes = [firstBlob]int{0, 1, 2, 3, 4, 6, 8, 8}

// decode reports false for a record that lacks a wanted field, or is damaged.
func (d *decoder) decode(record []byte, rowID int64, row []value.Value) bool {
	headerBytes, at := varint(record)
	if at == 0 || headerBytes > uint64(len(record)) {
		return false
	}
	header, body := record[:headerBytes], record[headerBytes:]
	for _, f := range d.fields {
		if at >= len(header) {
			return false
		}
		serial, length := uint64(header[at]), 1
		if serial == float && len(body) >= 8 { // the usual case is kept short
			if f.place >= 0 {
				value.SetFloat(&row[f.place], math.Float64frombits(binary.BigEndian.Uint64(body)))
			}
			at, body = at+1, body[8:]
			continue
		} else if serial >= 0x80 {
			serial, length = varint(header[at:])
		}
		size := (serial - firstBlob) / 2
		if serial < firstBlob {
			size = uint64(sizes[serial])
		}
		if length == 0 || size > uint64(len(body)) || one < serial && serial < firstBlob {
			return false
		} else if f.place >= 0 {
			f.set(&row[f.place], serial, body[:size:size])
		}
		at, body = at+length, body[size:]
	}
	for _, place := range d.rowIDs {
		value.SetInt(&row[place], rowID)
	}
	for _, c := range d.copies {
		row[c[0]] = row[c[1]]
	}
	return true
}

func (f field) set(v *value.Value, serial uint64, bytes []byte) {
	var n int64
	switch {
	case serial >= firstBlob && serial%2 == 1:
		value.SetText(v, bytes)
		return
	case serial >= firstBlob:
		*v = value.Blob(bytes)
		return
	case serial == null:
		*v = value.Value{}
		return
	case serial >= zero:
		n = int64(serial - zero)
	default:
		n = int64(int8(bytes[0]))
		for _, b := range bytes[1:] {
			n = n<<8 | int64(b)
		}
	}
	if f.isReal {
		value.SetFloat(v, float64(n))
	} else {
		value.SetInt(v, n)
	}
}
