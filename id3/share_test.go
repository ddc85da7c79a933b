package id3_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// sharedGain is the gain of a split of the rows that know a feature, for each row of the node.
func sharedGain(r reference, rows []example, known []example, branches [][]example) float64 {
	c, _ := r.try(known, 0, branches...)
	return c.gain / size(rows)
}

// checkShares sends fractions of rows down a tree, and compares each node with C4.5's definition.
func checkShares(t *testing.T, r reference, m *model.Model, node int, rows []example) {
	nodes := m.Trees[0]
	if got := nodes[node].Support; math.Abs(got-support(rows)) > 1e-9 {
		t.Fatalf("node %d has the support %v, not %v", node, got, support(rows))
	}
	if nodes[node].IsLeaf() {
		return
	}
	knowing := func(feature int) []example {
		return where(rows, func(e example) bool { return !math.IsNaN(e.x[feature]) })
	}
	best := 0.0
	for feature := range r.categorical {
		ways, _ := r.ways(knowing(feature), feature)
		for _, branches := range ways {
			best = max(best, sharedGain(r, rows, knowing(feature), branches))
		}
	}
	feature := int(nodes[node].Feature)
	known, f := knowing(feature), &m.Features[feature]
	var branches [][]example
	for child := range nodes.Children(node) {
		taken := where(known, func(e example) bool {
			if f.Categories != nil {
				return nodes[child].When.Holds(float64(slices.Index(f.CategoryNames(), fmt.Sprint("c", e.x[feature]))))
			}
			return nodes[child].When.Holds(e.x[feature])
		})
		branches = append(branches, slices.Clone(taken))
		share := support(taken) / support(known)
		for _, e := range where(rows, func(e example) bool { return math.IsNaN(e.x[feature]) }) {
			e.weight, e.say = e.weight*share, e.say*share
			taken = append(taken, e)
		}
		checkShares(t, r, m, child, taken)
	}
	if gain := sharedGain(r, rows, known, branches); math.Abs(gain-best) > 1e-9 {
		t.Fatalf("node %d gains %v, and the best split %v", node, gain, best)
	}
}

func TestSharedNullsFollowTheDefinition(t *testing.T) {
	for seed := range testenv.Seeds(300) {
		random := rand.New(rand.NewPCG(seed, 4))
		c := randomTrial(random, pick(random, 5, 12, 30, 60))
		if !c.regression {
			c.criterion = pick(random, "entropy", "gini")
		} else {
			c.criterion = "variance"
		}
		c.options.Criterion, c.options.Nulls, c.options.ClassWeight = c.criterion, "share", nil
		c.options.MinLeaf, c.options.MinGain, c.options.MaxDepth = new(1e-9), nil, new(4)
		for i := range c.rows {
			c.rows[i].say = c.rows[i].weight
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m, _ := train(t, c.source(random), "y", c.options)
			checkShares(t, c.reference, m, 0, c.rows)
		})
	}
}
