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
	for i := 0; i < len(d.fields); {
		if at >= len(header) {
			return false
		}
		serial, length := uint64(header[at]), 1
		if serial == float && len(body) >= 8 {
			n := decodeFloats(d.fields[i:], header[at:], body, row)
			i, at, body = i+n, at+n, body[8*n:]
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
		} else if f := d.fields[i]; f.place >= 0 {
			row[f.place] = f.valueOf(serial, body[:size])
		}
		i, at, body = i+1, at+length, body[size:]
	}
	for _, place := range d.rowIDs {
		row[place] = value.Int(rowID)
	}
	for _, c := range d.copies {
		row[c[0]] = row[c[1]]
	}
	return true
}

// decodeFloats takes the fields for as long as they are floats, and returns how many. This loop is
// the usual one, and apart from the rest it keeps its variables in registers.
//
//go:noinline
func decodeFloats(fields []field, header, body []byte, row []value.Value) int {
	header = header[:min(len(fields), len(header), len(body)/8)]
	for i, serial := range header {
		if serial != float {
			return i
		} else if place := fields[i].place; place >= 0 {
			row[place] = value.Float(math.Float64frombits(binary.BigEndian.Uint64(body[8*i : 8*i+8])))
		}
	}
	return len(header)
}

func (f field) valueOf(serial uint64, bytes []byte) value.Value {
	var n int64
	switch {
	case serial >= firstBlob && serial%2 == 1:
		return value.TextBytes(bytes)
	case serial >= firstBlob:
		return value.Blob(bytes)
	case serial == null:
		return value.Value{}
	case serial >= zero:
		n = int64(serial - zero)
	default:
		n = int64(int8(bytes[0]))
		for _, b := range bytes[1:] {
			n = n<<8 | int64(b)
		}
	}
	if f.isReal {
		return value.Float(float64(n))
	}
	return value.Int(n)
}
