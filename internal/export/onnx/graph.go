package onnx

import (
	"fmt"
	"strings"
)

// A graph is a GraphProto in the making. Its methods give the names of the values that they add.
type graph struct {
	body   message
	prefix string // of its own names, which no input's starts with
	names  int
}

// The fields of a GraphProto.
const nodeField, nameField, initializerField, inputField, outputField = 1, 2, 5, 11, 12

const machineLearning = "ai.onnx.ml"

func (g *graph) newName() string {
	g.names++
	return fmt.Sprint(g.prefix, g.names)
}

// node adds an operator, which is spelt "domain:name" unless it is a standard one.
func (g *graph) node(output, operator string, inputs []string, attributes ...message) string {
	return g.nodeFrom(nil, output, operator, inputs, attributes...)
}

func (g *graph) nodeFrom(m message, output, operator string, inputs []string, attributes ...message) string {
	for _, input := range inputs {
		m = m.text(1, input)
	}
	if domain, name, hasDomain := strings.Cut(operator, ":"); hasDomain {
		m, operator = m.text(7, domain), name
	}
	m = m.text(2, output).text(4, operator)
	for _, a := range attributes {
		m = m.bytes(5, a)
	}
	g.body = g.body.bytes(nodeField, m)
	return output
}

func (g *graph) op(operator string, inputs ...string) string {
	return g.node(g.newName(), operator, inputs)
}

// named is op for a node whose name a runtime will show in an error.
func (g *graph) named(name, operator string, inputs ...string) string {
	return g.nodeFrom(message{}.text(3, name), g.newName(), operator, inputs)
}

// with is op for one input and some attributes.
func (g *graph) with(operator, input string, attributes ...message) string {
	return g.node(g.newName(), operator, []string{input}, attributes...)
}

func (g *graph) constant(t message) string {
	name := g.newName()
	g.body = g.body.bytes(initializerField, t.text(8, name))
	return name
}

func (g *graph) number(x float64) string { return g.constant(doubleTensor([]float64{x})) }

func (g *graph) cast(x string, to elementType) string {
	return g.with("Cast", x, intAttribute("to", int64(to)))
}

// lookUp gives the value at each index.
func (g *graph) lookUp(values []float64, indexes string) string {
	return g.op("Gather", g.constant(doubleTensor(values, len(values))), indexes)
}

// reshape keeps the rows, and gives each those sizes.
func (g *graph) reshape(x string, sizes ...int64) string {
	return g.op("Reshape", x, g.constant(intTensor(append([]int64{-1}, sizes...)...)))
}

// sideBySide joins the columns of some matrices.
func (g *graph) sideBySide(matrices []string) string {
	return g.node(g.newName(), "Concat", matrices, intAttribute("axis", 1))
}

func (g *graph) output(name, x string, of elementType, otherSizes ...int) {
	g.node(name, "Identity", []string{x})
	g.body = g.body.bytes(outputField, valueInfo(name, of, otherSizes...))
}
