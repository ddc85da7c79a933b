// Package value is what one cell holds, and how a text spells a number or a date.
package value

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
)

// Type is one of SQLite's five storage classes.
type Type uint8

const (
	NullType Type = iota
	IntType
	FloatType
	TextType
	BlobType
)

// A Value is what a cell holds. The zero Value is NULL. Its bytes are often
// borrowed from a row that is about to be overwritten: Clone it to keep it.
//
// Package id3 exports this type, so its methods are public for good; helpers
// for our own use are functions.
type Value struct {
	_ [0]func() // so that == does not compile
	// The compiler keeps at most four fields and four words in registers, and reading a table is mostly
	// copying values. So the bytes, though they may change, are held as a string.
	// That string must never leave this package, nor be the key of a map.
	tag
	bits    uint64
	content string
}

type tag struct {
	kind    Type
	subtype subtype
}

// borrowing makes a TEXT or BLOB that shares its bytes with b.
func borrowing(t tag, b []byte) Value {
	return Value{tag: t, content: unsafe.String(unsafe.SliceData(b), len(b))}
}

// A subtype says more of where a TEXT came from.
type subtype uint8

const (
	jsonText subtype = 1 + iota
	quotedText
)

// Int makes an INTEGER.
func Int(n int64) Value { return Value{tag: tag{kind: IntType}, bits: uint64(n)} }

// Float makes a REAL. NaN is NULL, as in SQLite.
func Float(x float64) Value {
	if x != x {
		return Value{}
	}
	return Value{tag: tag{kind: FloatType}, bits: math.Float64bits(x)}
}

// Bool makes 1 or 0.
func Bool(b bool) Value {
	if b {
		return Int(1)
	}
	return Int(0)
}

// Text makes a TEXT.
func Text(s string) Value { return TextBytes([]byte(s)) }

// TextBytes makes a TEXT that borrows b.
func TextBytes(b []byte) Value { return borrowing(tag{kind: TextType}, b) }

// JSONText makes a TEXT with SQLite's JSON subtype, borrowing b.
func JSONText(b []byte) Value { return borrowing(tag{TextType, jsonText}, b) }

// QuotedText makes a TEXT that a file marked as one, borrowing b.
func QuotedText(b []byte) Value { return borrowing(tag{TextType, quotedText}, b) }

// Blob makes a BLOB that borrows b.
func Blob(b []byte) Value { return borrowing(tag{kind: BlobType}, b) }

// Type is the value's storage class.
func (v Value) Type() Type { return v.kind }

// Int is the number in an INTEGER, and 0 for other types.
func (v Value) Int() int64 {
	if v.kind == IntType {
		return int64(v.bits)
	}
	return 0
}

// Float is the number in an INTEGER or REAL, and 0 for other types.
func (v Value) Float() float64 {
	if v.kind == IntType {
		return float64(int64(v.bits))
	}
	return math.Float64frombits(v.bits)
}

// Bytes is the content of a TEXT or BLOB, which must not be changed.
func (v Value) Bytes() []byte { return unsafe.Slice(unsafe.StringData(v.content), len(v.content)) }

// String is a TEXT itself, and any other value as SQL spells it.
func (v Value) String() string {
	switch v.kind {
	case IntType:
		return strconv.FormatInt(v.Int(), 10)
	case FloatType:
		text := FormatNumber(v.Float())
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	case TextType:
		return string(v.Bytes())
	case BlobType:
		return fmt.Sprintf("x'%x'", v.Bytes())
	}
	return "NULL"
}

// MarshalJSON writes null, a number or a string.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.kind {
	case NullType:
		return []byte("null"), nil
	case IntType, FloatType:
		return []byte(v.String()), nil
	}
	return Marshal(v.String())
}

// Marshal is json.Marshal that leaves < and > readable.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// IsNull reports whether v is NULL.
func IsNull(v Value) bool { return v.kind == NullType }

// IsNumber reports whether v is an INTEGER or a REAL.
func IsNumber(v Value) bool { return v.kind == IntType || v.kind == FloatType }

// IsJSON reports whether v has SQLite's JSON subtype.
func IsJSON(v Value) bool { return v.subtype == jsonText }

// IsQuoted reports whether v came from QuotedText.
func IsQuoted(v Value) bool { return v.subtype == quotedText }

// Clone returns a value that owns its bytes.
func Clone(v Value) Value {
	if len(v.content) > 0 { // so that an empty BLOB's bytes do not become nil
		v.content = strings.Clone(v.content)
	}
	return v
}

// CloneInto is Clone that appends the bytes to buffer, and returns that too.
func CloneInto(v Value, buffer []byte) (Value, []byte) {
	if len(v.content) == 0 {
		return v, buffer
	}
	start := len(buffer)
	buffer = append(buffer, v.content...)
	return borrowing(v.tag, buffer[start:]), buffer
}

// Shortened is v with at most that many of its bytes, and without a subtype.
func Shortened(v Value, bytes int) Value {
	v.subtype, v.content = 0, v.content[:min(len(v.content), bytes)]
	return v
}

// CloneAll clones a row.
func CloneAll(row []Value) []Value {
	clone := make([]Value, len(row))
	for i, v := range row {
		clone[i] = Clone(v)
	}
	return clone
}

// Describe names a value in a message.
func Describe(v Value) string {
	switch v.kind {
	case TextType:
		return suggest.Quote(string(v.Bytes()[:min(len(v.Bytes()), 200)]))
	case BlobType:
		return fmt.Sprintf("a BLOB of %d bytes", len(v.Bytes()))
	}
	return v.String()
}

// Compare orders values as SQLite does: NULL, numbers, text, BLOBs.
func Compare(a, b Value) int {
	switch {
	case a.kind == IntType && b.kind == IntType:
		return cmp.Compare(a.Int(), b.Int())
	case IsNumber(a) && IsNumber(b):
		if order := cmp.Compare(a.Float(), b.Float()); order != 0 {
			return order
		}
		// Equal as floats, which a large integer may be without being equal.
		x, aWhole := Whole(a)
		y, bWhole := Whole(b)
		if aWhole != bWhole { // the REAL is 2⁶³
			return cmp.Compare(a.kind, b.kind)
		}
		return cmp.Compare(x, y)
	}
	return cmp.Or(cmp.Compare(a.kind, b.kind), bytes.Compare(a.Bytes(), b.Bytes()))
}

// Whole is the integer that a number equals, if there is one.
func Whole(v Value) (int64, bool) {
	if v.kind == IntType {
		return v.Int(), true
	}
	x := v.Float()
	if v.kind == FloatType && x == math.Trunc(x) && -1<<63 <= x && x < 1<<63 {
		return int64(x), true
	}
	return 0, false
}

// UnmarshalJSON reads null, a number or a string. true and false are 1 and 0.
func (v *Value) UnmarshalJSON(text []byte) error {
	var spelled string
	switch text[0] {
	case 'n':
		*v = Value{}
	case 't', 'f':
		*v = Bool(text[0] == 't')
	case '"':
		err := json.Unmarshal(text, &spelled)
		*v = Text(spelled)
		return err
	default:
		number, isNumber := ParseNumber(text)
		if !isNumber {
			return errors.New("a value must be a number or a string")
		}
		*v = number
	}
	return nil
}
