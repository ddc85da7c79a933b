// Package fork says where each value goes from a split, with none left out. Programs that only
// compare numbers can then be given any of our trees, whatever their branches.
package fork

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A Span is the numbers above the span before it, up to High, and the node that they go to.
// That is the split's own node where a row has no branch, and so stops.
type Span struct {
	High float64
	To   int
}

// OfNumber covers all numbers in ascending spans, and gives NULL's node.
func OfNumber(t model.Tree, node int) (spans []Span, null int) {
	null, covered := node, math.Inf(-1)
	for child := range t.Children(node) {
		when := &t[child].When
		if when.Null {
			null = child
		}
		if when.HasNumbers() && when.Low > covered {
			spans = append(spans, Span{when.Low, node})
		}
		if when.HasNumbers() {
			spans, covered = append(spans, Span{when.High, child}), when.High
		}
	}
	if covered < math.Inf(1) {
		spans = append(spans, Span{math.Inf(1), node})
	}
	return spans, null
}

// Search lays out a binary search among spans. exit makes what follows a span, and test makes
// a comparison with a threshold, given the functions that make its two sides.
func Search[T any](spans []Span, exit func(node int) T, test func(threshold float64, atMost, above func() T) T) T {
	if len(spans) == 1 {
		return exit(spans[0].To)
	}
	half := len(spans) / 2
	return test(spans[half-1].High, func() T { return Search(spans[:half], exit, test) }, func() T { return Search(spans[half:], exit, test) })
}

// Null is the code that follows a feature's categories.
func Null(f *schema.Feature) int { return len(f.Categories) }

// Unseen is the code after that, for a new category.
func Unseen(f *schema.Feature) int { return len(f.Categories) + 1 }

// OfCategory gives the node of each code, with those two.
func OfCategory(m *model.Model, t model.Tree, node int) (nodes []int) {
	feature := int(t[node].Feature)
	f := &m.Features[feature]
	nodes = slices.Repeat([]int{node}, Unseen(f)+1)
	for child := range t.Children(node) {
		for _, code := range t[child].When.Codes {
			nodes[code] = child
		}
		if t[child].When.Null {
			nodes[Null(f)] = child
		}
	}
	unseen := []float64{schema.Unseen}
	m.Kind.ReadUnknowns(&model.Header{Features: m.Features[feature:]}, []int{0}, unseen)
	if other, exists := f.OtherCode(); exists {
		nodes[Unseen(f)] = nodes[other]
	} else if math.IsNaN(unseen[0]) {
		nodes[Unseen(f)] = nodes[Null(f)]
	}
	return nodes
}

// Commonest is the node that most codes go to; the first, if they tie.
func Commonest(nodes []int) (commonest int) {
	counts, commonest := map[int]int{}, nodes[0]
	for _, node := range nodes {
		counts[node]++
		if counts[node] > counts[commonest] {
			commonest = node
		}
	}
	return commonest
}
