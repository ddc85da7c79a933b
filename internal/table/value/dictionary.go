package value

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
)

// A Dictionary maps values to codes. Values are equal where a binary GROUP BY
// says so: 1 and 1.0 are, '1' and 1 are not. The zero Dictionary is empty.
type Dictionary struct {
	texts, blobs map[string]int
	others       map[number]int
}

// number is a value without bytes, in the form that all its equals share.
type number struct {
	kind uint64 // as wide as bits, so the key hashes as plain memory
	bits uint64
}

func numberKey(v Value) number {
	if n, ok := Whole(v); ok {
		return number{uint64(IntType), uint64(n)}
	}
	return number{uint64(v.kind), v.bits}
}

// Len is the number of values.
func (d *Dictionary) Len() int { return len(d.texts) + len(d.blobs) + len(d.others) }

// Find looks v up.
func (d *Dictionary) Find(v Value) (code int, found bool) {
	switch v.kind {
	case TextType:
		code, found = d.texts[string(v.Bytes())]
	case BlobType:
		code, found = d.blobs[string(v.Bytes())]
	default:
		code, found = d.others[numberKey(v)]
	}
	return code, found
}

// Hash is the same for values that a Dictionary takes as equal, on any machine.
func Hash(v Value) uint64 {
	key := numberKey(v)
	hash := ints.Mix(key.kind, key.bits)
	for _, b := range v.Bytes() {
		hash = (hash ^ uint64(b)) * 0x100000001b3 // FNV-1a
	}
	return ints.Mix(hash, 0)
}

// Set gives v a code.
func (d *Dictionary) Set(v Value, code int) {
	switch v.kind {
	case TextType:
		set(&d.texts, string(v.Bytes()), code)
	case BlobType:
		set(&d.blobs, string(v.Bytes()), code)
	default:
		set(&d.others, numberKey(v), code)
	}
}

// Code numbers values from 0 in the order they are first met.
func (d *Dictionary) Code(v Value) int {
	code, found := d.Find(v)
	if !found {
		code = d.Len()
		d.Set(v, code)
	}
	return code
}

func set[K comparable](m *map[K]int, key K, code int) {
	if *m == nil {
		*m = map[K]int{}
	}
	(*m)[key] = code
}
