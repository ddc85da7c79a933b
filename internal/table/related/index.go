package related

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// none is the code of a key that is NULL or unknown, and the row of a key that has none.
const none = -1

// An index numbers the values of a key from 0.
type index struct {
	match Match
	codes *[]int32 // of each row of the key's own table
	count int32
	// small has 1 + the code of each small whole number, which most keys are. It spares them a hash table's misses of the cache.
	small   []int32
	others  value.Dictionary
	spelled []byte
}

// mostSmall keeps that list to 64 MB.
const mostSmall = 1 << 24

// keyOf makes one value of some cells, which is the same for keys that match.
func (x *index) keyOf(cells []value.Value) (key value.Value) {
	x.spelled = x.spelled[:0]
	for _, key = range cells {
		if key = x.match.canonical(key); len(cells) == 1 || value.IsNull(key) {
			return key
		}
		x.spelled = value.AppendBinary(x.spelled, key)
	}
	return value.Blob(x.spelled)
}

func (m Match) canonical(key value.Value) value.Value {
	if n, isWhole := value.Whole(key); isWhole {
		return value.Int(n)
	} else if key.Type() != value.TextType {
		return key
	}
	text, isNumeric := key.Bytes(), m == AsNumbers || m == AsMixed
	if digits := value.CountDigits(bytes.TrimPrefix(text, []byte("-"))); digits > 0 {
		if n, err := strconv.ParseInt(string(text), 10, 64); err == nil && (isNumeric || strconv.FormatInt(n, 10) == string(text)) {
			return value.Int(n)
		} else if x, isNumber := value.AsNumber(key); isNumber && isNumeric {
			return m.canonical(x)
		}
	}
	if m == InAnyCase {
		return value.TextBytes(stream.AppendFolded(nil, text))
	}
	return key
}

func isSmall(key value.Value) bool {
	return key.Type() == value.IntType && 0 <= key.Int() && key.Int() < mostSmall
}

func (x *index) find(cells []value.Value) int32 { return x.codeOf(x.keyOf(cells)) }

func (x *index) codeOf(key value.Value) int32 {
	if isSmall(key) && key.Int() < int64(len(x.small)) {
		return x.small[key.Int()] - 1
	} else if code, isKnown := x.others.Find(key); isKnown {
		return int32(code)
	}
	return none
}

// add returns the code of a key, and the memory that it takes.
func (x *index) add(cells []value.Value) (code int32, bytes int) {
	const codeBytes, entryBytes = 4, 30
	key := x.keyOf(cells)
	if code = x.codeOf(key); code != none || value.IsNull(key) {
		return code, codeBytes
	}
	if x.count++; !isSmall(key) {
		x.others.Set(key, int(x.count-1))
		return x.count - 1, codeBytes + entryBytes + len(key.Bytes())
	}
	lacking := max(0, int(key.Int())+1-len(x.small))
	x.small = append(x.small, make([]int32, lacking)...)
	x.small[key.Int()] = x.count
	return x.count - 1, codeBytes * (2 + lacking/2)
}

// rows returns the first row of the key's own table that has each code.
func (x *index) rows() []int32 {
	rows := slices.Repeat([]int32{none}, int(x.count))
	for row, code := range slices.Backward(*x.codes) {
		if code != none {
			rows[code] = int32(row)
		}
	}
	return rows
}
