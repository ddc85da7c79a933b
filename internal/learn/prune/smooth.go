package prune

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Smooth shrinks each node's answer towards its parent's, in place; model/smooth.go
// says how. A node's class becomes its most probable one.
func Smooth(t model.Tree, h *model.Header, smooth float64) {
	if h.IsRegression() {
		for i, mean := range SmoothMeans(t, h.Scale, smooth) {
			t[i].Value = max(-math.MaxFloat64, min(mean*h.Scale, math.MaxFloat64))
		}
		return
	}
	classes := len(h.Label.Categories)
	t[0].SmoothShares(nil, smooth, classes)
	for i := 1; i < len(t); i++ {
		n, majority := &t[i], model.Majority{ClassWeights: h.ClassWeights}
		n.SmoothShares(&t[n.Parent], smooth, classes)
		for class, share := range n.Shares {
			majority.Add(model.Count{Class: int32(class), Support: share})
		}
		n.Class = majority.Class
	}
}

// SmoothMeans gives each node's smoothed mean, divided by the scale so that no step overflows.
func SmoothMeans(t model.Tree, scale, smooth float64) []float64 {
	means := make([]float64, len(t))
	for i := range t {
		means[i] = t[i].Value / scale
		if parent := t[i].Parent; i > 0 && smooth > 0 {
			means[i] = means[parent] + model.Shrink(&t[parent], smooth, means[i]-t[parent].Value/scale)
		}
	}
	return means
}

// SuitableSmoothing is the smoothing that auto gives a tree, in units of support.
// The more of the label's spread is left in the leaves, the likelier it is that
// their differences are noise. Among many classes, chance parts fewer of them.
func SuitableSmoothing(t model.Tree, h *model.Header, unit float64) float64 {
	const rowsIfAllIsLeft = 128
	whole, left := spread(&t[0]), 0.0
	for i := range t {
		if !t[i].IsLeaf() {
			continue
		}
		left += spread(&t[i])
		if !h.IsRegression() {
			left += unit / 2 // so that even pure leaves are not certain
		}
	}
	if !(whole > 0) || len(t) == 1 {
		return 0
	}
	rows := rowsIfAllIsLeft * min(1, left/whole) / math.Sqrt(float64(max(1, len(h.Label.Categories)-1)))
	return value.Round(rows*unit, 2)
}

// spread is a node's Gini impurity or variance, times its support.
func spread(n *model.Node) float64 {
	if n.Counts == nil {
		return n.Impurity * n.Support
	}
	spread := n.Support
	for _, count := range n.Counts {
		spread -= count.Support * (count.Support / n.Support)
	}
	return spread
}
