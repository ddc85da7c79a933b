package row

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A packed row is the tag and then, for each field, its name and value. A
// name is a length and bytes; a value is its type, and eight bytes of a number
// or a length and bytes. The tag can start neither text nor JSONB.
const packedTag = "\xffR"

// Pack appends the packed form of name, value, name, value, ….
func Pack(out []byte, args []value.Value) ([]byte, error) {
	if len(args)%2 != 0 {
		return nil, errors.New("the last name has no value; call it as tree_row(name, value, …)")
	}
	out = append(out, packedTag...)
	for i := 0; i < len(args); i += 2 {
		name, v := &args[i], &args[i+1]
		if name.Type() != value.TextType {
			return nil, fmt.Errorf("argument %d must be a name, but is %s; call it as tree_row('age', age, …)", i+1, value.Describe(*name))
		}
		out = append(appendBytes(out, name.Bytes()), byte(v.Type()))
		switch v.Type() {
		case value.IntType:
			out = binary.LittleEndian.AppendUint64(out, uint64(v.Int()))
		case value.FloatType:
			out = binary.LittleEndian.AppendUint64(out, math.Float64bits(v.Float()))
		case value.TextType, value.BlobType:
			out = appendBytes(out, v.Bytes())
		}
	}
	return out, nil
}

func appendBytes(out, b []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(b))), b...)
}

func cutBytes(packed []byte) (b, rest []byte, ok bool) {
	n, size := binary.Uvarint(packed)
	if size <= 0 || n > uint64(len(packed)-size) {
		return nil, nil, false
	}
	return packed[size : size+int(n)], packed[size+int(n):], true
}

func (p *Parser) unpack(packed []byte) bool {
	for len(packed) > 0 {
		name, rest, ok := cutBytes(packed)
		if !ok || len(rest) == 0 {
			return false
		}
		f := p.add()
		f.Name = name
		var content []byte
		switch kind, rest := value.Type(rest[0]), rest[1:]; {
		case kind == value.NullType:
			packed = rest
		case kind == value.IntType && len(rest) >= 8:
			f.Value = value.Int(int64(binary.LittleEndian.Uint64(rest)))
			packed = rest[8:]
		case kind == value.FloatType && len(rest) >= 8:
			f.Value = value.Float(math.Float64frombits(binary.LittleEndian.Uint64(rest)))
			packed = rest[8:]
		case kind == value.TextType:
			content, packed, ok = cutBytes(rest)
			f.Value = value.TextBytes(content)
		case kind == value.BlobType:
			content, packed, ok = cutBytes(rest)
			f.Value = value.Blob(content)
		default:
			ok = false
		}
		if !ok {
			return false
		}
	}
	return true
}
