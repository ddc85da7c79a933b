package foreign

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"math"
	"strconv"
)

// UBJSON is XGBoost's default format: JSON's values, each after a byte that gives its type. A list may state its
// count after #, and the one type of its items after $. It is turned into JSON here, so that one reader serves both.

type ubjsonReader struct {
	rest   []byte
	json   []byte
	values int
	err    error
}

func ubjsonToJSON(file []byte) ([]byte, error) {
	r := &ubjsonReader{rest: file}
	r.value(r.take(1)[0], 0)
	return r.json, r.err
}

// take gives zeros past the end, which no loop outlasts, as it has set the error.
func (r *ubjsonReader) take(n int) []byte {
	if n > len(r.rest) {
		r.err = cmp.Or(r.err, damaged("it ends too soon"))
		return make([]byte, 8)
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *ubjsonReader) accept(mark byte) (found bool) {
	r.rest, found = bytes.CutPrefix(r.rest, []byte{mark})
	return found
}

func (r *ubjsonReader) integer(kind byte) int64 {
	switch kind {
	case 'i':
		return int64(int8(r.take(1)[0]))
	case 'U':
		return int64(r.take(1)[0])
	case 'I':
		return int64(int16(binary.BigEndian.Uint16(r.take(2))))
	case 'l':
		return int64(int32(binary.BigEndian.Uint32(r.take(4))))
	case 'L':
		return int64(binary.BigEndian.Uint64(r.take(8)))
	}
	r.err = cmp.Or(r.err, damaged("it has a value of the unknown type %q", kind))
	return 0
}

// count reads that of a text's bytes or a list's items, which the file must have room for.
func (r *ubjsonReader) count() int {
	n := r.integer(r.take(1)[0])
	if n < 0 || n > int64(len(r.rest)) {
		r.err = cmp.Or(r.err, damaged("it ends too soon"))
		return 0
	}
	return int(n)
}

func (r *ubjsonReader) value(kind byte, depth int) {
	const deepest = 20
	if r.values++; r.values > mostNumbers {
		r.err = cmp.Or(r.err, tooMany("numbers", mostNumbers))
		return
	} else if depth > deepest {
		r.err = cmp.Or(r.err, damaged("its lists are nested too deeply"))
		return
	}
	switch kind {
	case '{', '[':
		r.container(kind, depth)
	case 'S':
		text, _ := json.Marshal(string(r.take(r.count()))) // a text always marshals
		r.json = append(r.json, text...)
	case 'd':
		r.number(float64(math.Float32frombits(binary.BigEndian.Uint32(r.take(4)))))
	case 'D':
		r.number(math.Float64frombits(binary.BigEndian.Uint64(r.take(8))))
	case 'T', 'F':
		r.json = strconv.AppendBool(r.json, kind == 'T')
	case 'Z':
		r.json = append(r.json, "null"...)
	default:
		r.json = strconv.AppendInt(r.json, r.integer(kind), 10)
	}
}

// number replaces NaN and infinity as strictJSON does.
func (r *ubjsonReader) number(x float64) {
	if math.IsNaN(x) {
		x = 0
	}
	r.json = strconv.AppendFloat(r.json, max(-math.MaxFloat32, min(x, math.MaxFloat32)), 'g', -1, 32)
}

func (r *ubjsonReader) container(opening byte, depth int) {
	closing, items := map[byte]byte{'{': '}', '[': ']'}[opening], -1
	var itemKind []byte
	if r.accept('$') {
		itemKind = r.take(1)
	}
	if r.accept('#') {
		items = r.count()
	}
	r.json = append(r.json, opening)
	for i := 0; r.err == nil && i != items && (items >= 0 || !r.accept(closing)); i++ {
		if i > 0 {
			r.json = append(r.json, ',')
		}
		if opening == '{' {
			r.value('S', depth)
			r.json = append(r.json, ':')
		}
		kind := itemKind
		if kind == nil {
			kind = r.take(1)
		}
		r.value(kind[0], depth+1)
	}
	r.json = append(r.json, closing)
}
