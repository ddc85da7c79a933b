package onnx

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// These write the few messages of onnx.proto that we need, by the numbers of their fields.

// A message is encoded protocol buffers. Its methods append a field.
type message []byte

func (m message) bytes(field protowire.Number, content []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), content)
}

func (m message) text(field protowire.Number, text string) message {
	return protowire.AppendString(protowire.AppendTag(m, field, protowire.BytesType), text)
}

func (m message) whole(field protowire.Number, n int64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(n))
}

// An elementType is a TensorProto.DataType.
type elementType int64

const int64s, texts, doubles elementType = 7, 8, 11

// tensor starts a TensorProto. Without a size it is a scalar.
func tensor(of elementType, sizes ...int) (m message) {
	for _, size := range sizes {
		m = m.whole(1, int64(size))
	}
	return m.whole(2, int64(of))
}

const rawData = 9

func doubleTensor(values []float64, sizes ...int) message {
	var raw []byte
	for _, x := range values {
		raw = binary.LittleEndian.AppendUint64(raw, math.Float64bits(x))
	}
	return tensor(doubles, sizes...).bytes(rawData, raw)
}

func intTensor(values ...int64) message {
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // which have a fixed size
	return tensor(int64s, len(values)).bytes(rawData, raw)
}

func textTensor(values []string) message {
	m := tensor(texts, len(values))
	for _, text := range values {
		m = m.text(6, text)
	}
	return m
}

// attribute starts an AttributeProto of some AttributeType.
func attribute(name string, kind int64) message { return message{}.text(1, name).whole(20, kind) }

func intAttribute(name string, n int64) message      { return attribute(name, 2).whole(3, n) }
func tensorAttribute(name string, t message) message { return attribute(name, 4).bytes(5, t) }

func floatsAttribute(name string, values []float32) message {
	packed, _ := binary.Append(nil, binary.LittleEndian, values)
	return attribute(name, 6).bytes(7, packed)
}

func intsAttribute(name string, values []int64) message {
	var packed []byte
	for _, n := range values {
		packed = protowire.AppendVarint(packed, uint64(n))
	}
	return attribute(name, 7).bytes(8, packed)
}

func textsAttribute(name string, values []string) message {
	m := attribute(name, 8)
	for _, text := range values {
		m = m.text(9, text)
	}
	return m
}

// valueInfo describes an input or an output, whose first size is the number of rows.
func valueInfo(name string, of elementType, otherSizes ...int) message {
	shape := message{}.bytes(1, message{}.text(2, "rows"))
	for _, size := range otherSizes {
		shape = shape.bytes(1, message{}.whole(1, int64(size)))
	}
	return message{}.text(1, name).bytes(2, message{}.bytes(1, message{}.whole(1, int64(of)).bytes(2, shape)))
}
