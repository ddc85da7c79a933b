// Package onnx writes a model in the Open Neural Network Exchange format.
//
// The graph has three stages. features.go makes a matrix of numbers from the inputs. trees.go
// finds each row's leaves, and looks up their answers. This file combines those.
package onnx

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

const prediction, probabilities = "prediction", "probabilities"

type writer struct {
	graph
	*model.Model
	matrix string      // of the features
	places map[int]int // of each feature in it
	err    error       // if some split cannot be written
}

// Model writes a ModelProto. version is the product's.
func Model(m *model.Model, version string) ([]byte, error) {
	if m.Forecast != nil {
		return nil, errors.New(`a forecast keeps each series' past, which is not written as ONNX; use tree_sql or tree_score, or train with "series": false`)
	}
	w := &writer{Model: m, graph: graph{prefix: "_", body: message{}.text(nameField, "trees")}}
	for slices.ContainsFunc(m.ColumnNames(), func(name string) bool { return strings.HasPrefix(name, w.prefix) }) {
		w.prefix += "_"
	}
	if err := w.addFeatures(); err != nil {
		return nil, err
	}
	if b, isBoosted := model.AsBoosted(m.Kind); isBoosted {
		w.addBoosted(b)
	} else {
		w.addAveraged()
	}
	if w.err != nil {
		return nil, w.err
	} else if len(w.body) > model.MaxSize {
		return nil, errTooLarge
	}
	const irVersion, opset, machineLearningOpset = 8, 17, 3 // those of ONNX 1.12
	return message{}.whole(1, irVersion).text(2, "sqlite-dtree").text(3, version).bytes(7, w.body).
		bytes(8, message{}.text(1, "").whole(2, opset)).bytes(8, message{}.text(1, machineLearning).whole(2, machineLearningOpset)), nil
}

var errTooLarge = fmt.Errorf(`the result would be over %d MB; train a smaller model with "max_leaves" or "trees"`, model.MaxSize/1_000_000)

func nodeValue(n *model.Node) []float64 { return []float64{n.Value} }

func (w *writer) addBoosted(b model.Boosted) {
	var scores []string
	for score, start := range b.Start {
		var own []model.Tree
		for i := score; i < len(w.Trees); i += len(b.Start) {
			own = append(own, w.Trees[i])
		}
		scores = append(scores, w.op("Add", w.sum(own, nodeValue), w.number(start)))
	}
	switch b.Link {
	case model.Identity:
		w.output(prediction, w.reshape(scores[0]), doubles)
	case model.Log:
		w.output(prediction, w.reshape(w.op("Min", w.op("Exp", scores[0]), w.number(math.MaxFloat64))), doubles)
	case model.Logit:
		w.outputClasses(w.op("Softmax", w.op("Mul", scores[0], w.constant(doubleTensor([]float64{0, 1}, 2)))))
	default:
		w.outputClasses(w.op("Softmax", w.sideBySide(scores)))
	}
}

// addAveraged divides first, which keeps the sum of huge numbers finite.
func (w *writer) addAveraged() {
	trees, classes := float64(len(w.Trees)), len(w.Label.Categories)
	if w.IsRegression() {
		w.output(prediction, w.reshape(w.sum(w.Trees, func(n *model.Node) []float64 { return []float64{n.Value / trees} })), doubles)
		return
	}
	shares := w.sum(w.Trees, func(n *model.Node) (shares []float64) {
		for class := range classes {
			shares = append(shares, n.Share(class)/trees)
		}
		return shares
	})
	if !w.IsSingle() {
		w.outputClasses(shares)
		return
	}
	// A single tree's nodes have chosen their classes, with ties broken as their parents would.
	class := w.sum(w.Trees, func(n *model.Node) []float64 { return []float64{float64(n.Class)} })
	w.outputClass(w.cast(w.reshape(class), int64s), shares)
}

// outputClasses predicts the class whose probability, times its weight, is highest.
func (w *writer) outputClasses(shares string) {
	weights := make([]float64, len(w.Label.Categories))
	for class := range weights {
		weights[class] = w.VoteWeight(class)
	}
	weighted := w.op("Mul", shares, w.constant(doubleTensor(weights, len(weights))))
	w.outputClass(w.with("ArgMax", weighted, intAttribute("axis", 1), intAttribute("keepdims", 0)), shares)
}

// outputClass gives the classes as integers or doubles if they all are, and else as texts.
func (w *writer) outputClass(index, shares string) {
	var wholes []int64
	var numbers []float64
	var names []string
	for _, class := range w.Label.Categories {
		if class.Type() == value.IntType {
			wholes = append(wholes, class.Int())
		}
		if value.IsNumber(class) {
			numbers = append(numbers, class.Float())
		}
		names = append(names, strings.ToValidUTF8(class.String(), "\uFFFD"))
	}
	classes, of := textTensor(names), texts
	if len(wholes) == len(names) {
		classes, of = intTensor(wholes...), int64s
	} else if len(numbers) == len(names) {
		classes, of = doubleTensor(numbers, len(numbers)), doubles
	}
	w.output(prediction, w.op("Gather", w.constant(classes), index), of)
	w.output(probabilities, shares, doubles, len(names))
}
