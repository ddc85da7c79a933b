package onnx_test

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
)

// This is a slow runtime for one row, written from the definitions of ONNX's operators. It needs no shapes but a table's width.

// A message has the contents of each field, by its number in onnx.proto.
type message map[protowire.Number][][]byte

func parse(encoded []byte) message {
	m := message{}
	for len(encoded) > 0 {
		field, kind, tagSize := protowire.ConsumeTag(encoded)
		content := encoded[tagSize:][:protowire.ConsumeFieldValue(field, kind, encoded[tagSize:])]
		if encoded = encoded[tagSize+len(content):]; kind == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(content)
		}
		m[field] = append(m[field], content)
	}
	return m
}

func (m message) texts(field protowire.Number) (texts []string) {
	for _, content := range m[field] {
		texts = append(texts, string(content))
	}
	return texts
}

func (m message) wholes(field protowire.Number) (wholes []float64) {
	for packed := slices.Concat(m[field]...); len(packed) > 0; {
		n, size := protowire.ConsumeVarint(packed)
		wholes, packed = append(wholes, float64(int64(n))), packed[size:]
	}
	return wholes
}

type tensor struct {
	numbers []float64
	texts   []string
	width   int
}

func numbers(list ...float64) tensor { return tensor{numbers: list} }

func parseTensor(m message) tensor {
	const sizes, elementType, strings, raw, int64s = 1, 2, 6, 9, 7
	t := tensor{texts: m.texts(strings), width: 1}
	if shape := m.wholes(sizes); len(shape) == 2 {
		t.width = int(shape[1])
	}
	for bytes := range slices.Chunk(slices.Concat(m[raw]...), 8) {
		if bits := binary.LittleEndian.Uint64(bytes); m.wholes(elementType)[0] == int64s {
			t.numbers = append(t.numbers, float64(int64(bits)))
		} else {
			t.numbers = append(t.numbers, math.Float64frombits(bits))
		}
	}
	return t
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

var elementwise = map[string]func(x []float64) float64{
	"Add": func(x []float64) float64 { return x[0] + x[1] }, "Sub": func(x []float64) float64 { return x[0] - x[1] },
	"Mul": func(x []float64) float64 { return x[0] * x[1] }, "Div": func(x []float64) float64 { return x[0] / x[1] },
	"Min": slices.Min[[]float64], "Floor": func(x []float64) float64 { return math.Floor(x[0]) },
	"Exp": func(x []float64) float64 { return math.Exp(x[0]) }, "Abs": func(x []float64) float64 { return math.Abs(x[0]) },
	"Less": func(x []float64) float64 { return truth(x[0] < x[1]) }, "Greater": func(x []float64) float64 { return truth(x[0] > x[1]) },
	"Equal": func(x []float64) float64 { return truth(x[0] == x[1]) }, "IsNaN": func(x []float64) float64 { return truth(math.IsNaN(x[0])) },
	"Where": func(x []float64) float64 { return x[2-int(x[0])] },
}

// An operation is a node with its attributes at hand.
type operation struct {
	operator, output string
	inputs           []string
	lists            map[string]tensor
}

type session struct {
	constants  map[string]tensor
	operations []operation
}

func load(model []byte) session {
	const graphField, nodes, initializers, tensorName = 7, 1, 5, 8
	graph, s := parse(parse(model)[graphField][0]), session{constants: map[string]tensor{}}
	for _, encoded := range graph[initializers] {
		m := parse(encoded)
		s.constants[m.texts(tensorName)[0]] = parseTensor(m)
	}
	for _, encoded := range graph[nodes] {
		const inputs, outputs, operator, attributes = 1, 2, 4, 5
		node := parse(encoded)
		o := operation{node.texts(operator)[0], node.texts(outputs)[0], node.texts(inputs), map[string]tensor{}}
		for _, encoded := range node[attributes] {
			const name, whole, ofTensor, floats, wholes, texts = 1, 3, 5, 7, 8, 9
			a := parse(encoded)
			list := tensor{numbers: append(a.wholes(whole), a.wholes(wholes)...), texts: a.texts(texts)}
			for bytes := range slices.Chunk(slices.Concat(a[floats]...), 4) {
				list.numbers = append(list.numbers, float64(math.Float32frombits(binary.LittleEndian.Uint32(bytes))))
			}
			if a[ofTensor] != nil {
				list = parseTensor(parse(a[ofTensor][0]))
			}
			o.lists[a.texts(name)[0]] = list
		}
		s.operations = append(s.operations, o)
	}
	return s
}

// run adds every value of the graph to its inputs.
func (s session) run(values map[string]tensor) {
	maps.Copy(values, s.constants)
	for _, o := range s.operations {
		var inputs []tensor
		for _, name := range o.inputs {
			inputs = append(inputs, values[name])
		}
		values[o.output] = o.apply(inputs)
	}
}

func (o operation) apply(in []tensor) (out tensor) {
	switch o.operator {
	case "Identity", "Reshape":
		return in[0]
	case "Cast":
		const toInt64 = 7
		if o.lists["to"].numbers[0] != toInt64 {
			return in[0]
		}
		return broadcast(func(x []float64) float64 { return math.Trunc(x[0]) }, in)
	case "Concat":
		for _, part := range in {
			out.numbers = append(out.numbers, part.numbers...)
		}
	case "Gather":
		if out.width = in[0].width; in[0].texts != nil {
			return tensor{texts: in[0].texts[int(in[1].numbers[0]):][:1]}
		}
		for _, index := range in[1].numbers {
			out.numbers = append(out.numbers, in[0].numbers[int(index)*out.width:][:out.width]...)
		}
	case "ReduceSum":
		out.numbers = make([]float64, in[0].width)
		for i, x := range in[0].numbers {
			out.numbers[i%in[0].width] += x
		}
	case "Softmax":
		powers := broadcast(elementwise["Exp"], in)
		return broadcast(elementwise["Div"], []tensor{powers, numbers(info.Total(powers.numbers))})
	case "ArgMax":
		return numbers(float64(slices.Index(in[0].numbers, slices.Max(in[0].numbers))))
	case "LabelEncoder":
		if i := slices.IndexFunc(o.lists["keys_strings"].texts, func(key string) bool { return key == in[0].texts[0] }); i >= 0 {
			return numbers(o.lists["values_int64s"].numbers[i])
		}
		return o.lists["default_int64"]
	case "TreeEnsembleRegressor":
		return o.walkTrees(in[0].numbers)
	default:
		return broadcast(elementwise[o.operator], in)
	}
	return out
}

func broadcast(of func([]float64) float64, in []tensor) (out tensor) {
	for i := range slices.MaxFunc(in, func(a, b tensor) int { return len(a.numbers) - len(b.numbers) }).numbers {
		var x []float64
		for _, t := range in {
			x = append(x, t.numbers[i%len(t.numbers)])
		}
		out.numbers = append(out.numbers, of(x))
	}
	return out
}

func (o operation) walkTrees(row []float64) tensor {
	list := func(name string) []float64 { return o.lists[name].numbers }
	find := func(prefix string, tree, node float64) int {
		first := slices.Index(list(prefix+"_treeids"), tree)
		return first + slices.Index(list(prefix + "_nodeids")[first:], node)
	}
	sums := make([]float64, int(list("n_targets")[0]))
	for _, tree := range slices.Compact(slices.Clone(list("nodes_treeids"))) {
		at := find("nodes", tree, 0)
		for mode := o.lists["nodes_modes"].texts; mode[at] != "LEAF"; {
			x, threshold, next := row[int(list("nodes_featureids")[at])], list("nodes_values_as_tensor")[at], "nodes_falsenodeids"
			if x == threshold || mode[at] == "BRANCH_LEQ" && x < threshold || math.IsNaN(x) && list("nodes_missing_value_tracks_true")[at] == 1 {
				next = "nodes_truenodeids"
			}
			at = find("nodes", tree, list(next)[at])
		}
		leaf := find("target", tree, list("nodes_nodeids")[at])
		sums[int(list("target_ids")[leaf])] += list("target_weights")[leaf]
	}
	return numbers(sums...)
}
