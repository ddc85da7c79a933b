package model

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A reader takes apart bytes that anyone may have written. After its first
// failure it reads only zeros, so callers need check just once.
type reader struct {
	rest []byte
	err  error

	sorted []int32 // scratch space
}

func damaged(why string) error {
	return fmt.Errorf("the model is damaged (%s); restore it from a backup or train it again", why)
}

func (r *reader) require(ok bool, why string) {
	if !ok && r.err == nil {
		r.rest, r.err = nil, damaged(why)
	}
}

func (r *reader) take(n int) []byte {
	r.require(0 <= n && n <= len(r.rest), "it ends too soon")
	if r.err != nil {
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// below reads a whole number that must be less than limit.
func (r *reader) below(limit int) int {
	n, size := binary.Uvarint(r.rest)
	r.require(size > 0 && n < uint64(limit), "a number is out of range")
	if r.err != nil {
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// length reads the length of a list whose items take at least itemSize bytes,
// so that no list can claim more memory than its bytes justify.
func (r *reader) length(itemSize int) int { return r.below(len(r.rest)/itemSize + 1) }

func (r *reader) bytes() []byte { return r.take(r.length(1)) }

func (r *reader) text() string { return string(r.bytes()) }
func (r *reader) flag() bool   { return r.below(2) == 1 }

func (r *reader) single() (x float32) {
	if bits := r.take(4); r.err == nil {
		x = math.Float32frombits(binary.LittleEndian.Uint32(bits))
	}
	r.require(x-x == 0, "a number is not finite")
	return x
}

func (r *reader) float() float64 {
	if whole := r.below(1<<30 + 1); whole > 0 {
		return float64(whole - 1)
	}
	if bits := r.take(8); r.err == nil {
		return math.Float64frombits(binary.LittleEndian.Uint64(bits))
	}
	return 0
}

func (r *reader) finite() float64 {
	x := r.float()
	r.require(x-x == 0, "a number is not finite")
	return x
}

// MostAddend keeps a boosted model's sums finite, however many trees it has.
const MostAddend = 1e298

func (r *reader) addend() float64 {
	x := r.finite()
	r.require(math.Abs(x) <= MostAddend, "a score is too large")
	return x
}

func (r *reader) notNegative() float64 {
	x := r.finite()
	r.require(x >= 0, "a measure is negative")
	return x
}

func (r *reader) positive() float64 {
	x := r.finite()
	r.require(x > 0, "a weight is not positive")
	return x
}

func (r *reader) value() value.Value {
	var v value.Value
	switch value.Type(r.below(int(value.BlobType) + 1)) {
	case value.IntType:
		n, size := binary.Varint(r.rest)
		r.require(size > 0, "an integer is cut short")
		if r.err == nil {
			v, r.rest = value.Int(n), r.rest[size:]
		}
	case value.FloatType:
		v = value.Float(r.float())
	case value.TextType:
		v = value.TextBytes(r.bytes())
	case value.BlobType:
		v = value.Blob(r.bytes())
	}
	r.require(!value.IsNull(v), "a category is NULL")
	return value.Clone(v)
}

func list[T any](r *reader, itemSize int, item func() T) []T {
	n := r.length(itemSize)
	if n == 0 {
		return nil
	}
	items := make([]T, n)
	for i := 0; i < n && r.err == nil; i++ {
		items[i] = item()
	}
	return items
}
