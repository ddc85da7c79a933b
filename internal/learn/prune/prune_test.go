package prune

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

var unweighted = model.Weighing{Unit: 1}

// randomTree has two classes and Gini impurities.
func randomTree(random *rand.Rand) (t model.Tree) {
	var add func(parent, depth int) (a, b float64)
	add = func(parent, depth int) (a, b float64) {
		i := len(t)
		t = append(t, model.Node{Parent: int32(parent), Feature: model.None})
		below := 0.0
		if a, b = float64(1+random.IntN(30)), float64(1+random.IntN(30)); depth < 3 && random.IntN(4) > 0 {
			a, b, t[i].Feature = 0, 0, 0
			for range 2 + random.IntN(5)/4 {
				x, y := add(i, depth+1)
				a, b, below = a+x, b+y, below+2*x*y/(x+y)
			}
		}
		n := &t[i]
		n.Support, n.Counts, n.Impurity = a+b, []model.Count{{Class: 0, Support: a}, {Class: 1, Support: b}}, 2*a*b/(a+b)/(a+b)
		if b > a {
			n.Class = 1
		}
		if !n.IsLeaf() {
			n.Gain = max(0, n.Impurity-below/n.Support)
		}
		return a, b
	}
	add(model.None, 0)
	t.Link()
	return t
}

type pruning struct {
	leaves int
	cost   float64
}

// allPrunings lists every subtree, given the cost of a leaf and of a split.
func allPrunings(t model.Tree, node int, leaf func(*model.Node) float64, test float64) []pruning {
	kept := []pruning{{0, test}}
	for child := range t.Children(node) {
		var next []pruning
		for _, p := range kept {
			for _, q := range allPrunings(t, child, leaf, test) {
				next = append(next, pruning{p.leaves + q.leaves, p.cost + q.cost})
			}
		}
		kept = next
	}
	if t[node].IsLeaf() {
		kept = nil
	}
	return append(kept, pruning{1, leaf(&t[node])})
}

// checkLeast checks that pruned is the cheapest subtree of t with at most that many leaves.
func checkLeast(t *testing.T, whole, pruned model.Tree, leaves int, leaf func(*model.Node) float64, test float64) {
	t.Helper()
	least := math.Inf(1)
	for _, p := range allPrunings(whole, 0, leaf, test) {
		if p.leaves <= leaves {
			least = min(least, p.cost)
		}
	}
	if got := allPrunings(pruned, 0, leaf, test)[0]; math.Abs(got.cost-least) > 1e-9 || got.leaves > leaves {
		t.Fatalf("got %d leaves costing %v; the least for up to %d is %v", got.leaves, got.cost, leaves, least)
	}
}

func TestPruningFindsTheBestSubtree(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		whole, alpha, leaves := randomTree(random), random.Float64()/100, 1+random.IntN(8)
		impurity := func(n *model.Node) float64 { return n.Impurity*n.Support/whole[0].Support + alpha }
		checkLeast(t, whole, CostComplexity(slices.Clone(whole), Alphas(whole, unweighted), alpha), len(whole), impurity, 0)

		errors := func(n *model.Node) float64 { return upperErrors(n.Support-n.SupportOf(int(n.Class)), n.Support, 0.25) }
		pruned, costs := Pessimistic(slices.Clone(whole), PessimisticCosts(whole, unweighted, 0.25))
		for _, p := range allPrunings(whole, 0, errors, worthKeeping) {
			if got := allPrunings(pruned, 0, errors, 0)[0]; got.cost > p.cost+1e-9 {
				t.Fatalf("seed %d: pessimistic pruning expects %v errors, and another subtree %v", seed, got.cost, p.cost)
			}
		}
		keep, err := Cheapest(t.Context(), pruned, costs, leaves)
		if err != nil {
			t.Fatal(err)
		}
		limited := slices.Clone(pruned).Cut(func(node int) bool { return keep[node] })
		if pruned.Leaves() > leaves {
			checkLeast(t, pruned, limited, leaves, errors, worthKeeping)
		}
	}
}

// The limits for no errors are those in Quinlan's C4.5, section 4.2.
func TestUpperErrors(t *testing.T) {
	for n, want := range map[float64]float64{6: 0.206, 9: 0.143, 1: 0.750} {
		if got := upperErrors(0, n, 0.25) / n; math.Abs(got-want) > 0.0005 {
			t.Errorf("U(0, %v) = %v, want %v", n, got, want)
		}
	}
	// With errors, the limit is the rate p that lies 0.6745 deviations above what was seen.
	p := upperErrors(5, 40, 0.25) / 40
	if z := (p - 5.5/40) / math.Sqrt(p*(1-p)/40); math.Abs(z-0.6745) > 1e-4 {
		t.Errorf("U(5, 40) lies %v deviations up", z)
	}
}
