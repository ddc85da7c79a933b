package value

import (
	"encoding/binary"
)

// AppendBinary appends a value in the form that temporary files hold.
func AppendBinary(out []byte, v Value) []byte {
	out = binary.AppendUvarint(append(out, byte(v.kind)), v.bits)
	return append(binary.AppendUvarint(out, uint64(len(v.Bytes()))), v.Bytes()...)
}

// CutBinary reads a value that AppendBinary wrote. It borrows the bytes.
func CutBinary(in []byte) (v Value, rest []byte) {
	bits, n := binary.Uvarint(in[1:])
	size, m := binary.Uvarint(in[1+n:])
	rest = in[1+n+m:]
	v = borrowing(tag{kind: Type(in[0])}, rest[:size])
	v.bits = bits
	return v, rest[size:]
}
