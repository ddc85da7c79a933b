package id3_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A bruteForce tries every tree. It only remembers the sets of rows that it has seen.
type bruteForce struct {
	reference
	known map[string]errorsByLeaves
}

// errorsByLeaves is the least errors of the trees with each number of leaves.
type errorsByLeaves map[int]float64

func (e errorsByLeaves) offer(leaves int, errors float64) {
	if least, found := e[leaves]; !found || errors < least {
		e[leaves] = errors
	}
}

func (b bruteForce) splits(rows []example, feature int) (ways [][][]example) {
	parts := values(rows, feature)
	if !b.categorical[feature] || !b.binary || len(parts) < 2 {
		ways, _ = b.ways(rows, feature)
		return ways
	}
	for i, part := range parts {
		ways = append(ways, [][]example{part, slices.Concat(slices.Concat(parts[:i]...), slices.Concat(parts[i+1:]...))})
	}
	return ways
}

func (b bruteForce) trees(rows []example, depth int) errorsByLeaves {
	all := errorsByLeaves{}
	for _, class := range classes(rows) {
		all.offer(1, size(rows)-size(class))
	}
	if depth == 0 {
		return all
	}
	var spelled []string
	for _, row := range rows {
		spelled = append(spelled, fmt.Sprintf("%p", row.x))
	}
	key := fmt.Sprint(depth, slices.Sorted(slices.Values(spelled)))
	if b.known[key] != nil {
		return b.known[key]
	}
	for feature := range b.categorical {
		for _, branches := range b.splits(rows, feature) {
			if _, supported := b.try(rows, feature, branches...); supported >= 2 {
				for leaves, errors := range b.together(branches, max(-1, depth-1)) {
					all.offer(leaves, errors)
				}
			}
		}
	}
	b.known[key] = all
	return all
}

func (b bruteForce) together(branches [][]example, depth int) errorsByLeaves {
	if len(branches) == 1 {
		return b.trees(branches[0], depth)
	}
	all, rest := errorsByLeaves{}, b.together(branches[1:], depth)
	for leaves, errors := range b.trees(branches[0], depth) {
		for restLeaves, restErrors := range rest {
			all.offer(leaves+restLeaves, errors+restErrors)
		}
	}
	return all
}

// errorRate is the share of the rows, after class weights, that are not of their leaf's class.
func errorRate(m *model.Model) float64 {
	t, right := m.Trees[0], 0.0
	for _, n := range t {
		if n.IsLeaf() && m.ClassWeights != nil {
			right += n.SupportOf(int(n.Class)) * m.ClassWeights[n.Class]
		} else if n.IsLeaf() {
			right += n.SupportOf(int(n.Class))
		}
	}
	return 1 - right/t[0].Weight(m.ClassWeights)
}

func optimalTrial(random *rand.Rand, rows int) *trial {
	t := &trial{reference: reference{binary: random.IntN(2) == 0, minLeaf: pick(random, 0.25, 0.25, 2, 3.5)}}
	t.options = id3.Options{Algorithm: "optimal", Task: "classification", MinLeaf: &t.minLeaf}
	if t.binary {
		t.options.Split = "binary"
	}
	t.fill(random, rows)
	t.weigh(random)
	return t
}

func TestOptimalTreeIsAsGoodAsBruteForce(t *testing.T) {
	testenv.Slow(t)
	for seed := range testenv.Seeds(400) {
		random := rand.New(rand.NewPCG(seed, 5))
		depth, mostLeaves, alpha := pick(random, -1, -1, 0, 1, 2, 2, 3, 4), pick(random, 99, 99, 1, 2, 3, 4, 5, 7), pick(random, 0, 0, 0.013, 0.11)
		c := optimalTrial(random, pick(random, 1, 4, 9, 9, 12, 12))
		if depth == 2 {
			c = optimalTrial(random, 30)
		}
		checkOptimal(t, random, c, depth, mostLeaves, alpha)
	}
}

// The bounds between two cuts assume that more rows never cost less, and cost at most what
// they weigh. On noise, min_leaf breaks the first, and a category with many branches the second.
func TestOptimalTreeWhereItsBoundsDoNotHold(t *testing.T) {
	testenv.Full(t)
	testenv.Slow(t)
	for name, limits := range map[string]struct {
		minLeaf, alpha             float64
		categories, leaves, tables int
	}{"min_leaf": {4, 0, 1, 99, 30}, "alpha": {1, 0.06, 6, 99, 40}, "max_leaves": {1, 0, 6, 5, 80}} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(limits.tables) {
				random := rand.New(rand.NewPCG(seed, 9))
				c := &trial{reference: reference{categorical: []bool{false, limits.categories > 1}, minLeaf: limits.minLeaf}}
				c.options = id3.Options{Algorithm: "optimal", Task: "classification", MinLeaf: &c.minLeaf, Features: []string{"a", "b"}, Weight: "weight"}
				for range 24 {
					e := example{x: []float64{random.Float64(), random.Float64()}, y: float64(random.IntN(3)), weight: 1}
					if limits.categories > 1 {
						e.x[1], e.weight = float64(random.IntN(limits.categories)), pick(random, 1.0, 1, 6)
					}
					e.say = e.weight
					c.rows = append(c.rows, e)
				}
				checkOptimal(t, random, c, 2, limits.leaves, limits.alpha)
			}
		})
	}
}

// A greedy tree takes a first, and can then no longer part the four rows of the third class.
func TestOptimalTreeMayHaveALeafOfExactlyMinLeaf(t *testing.T) {
	for _, isCategory := range []bool{false, true} {
		c := &trial{reference: reference{categorical: []bool{false, isCategory}, minLeaf: 4}}
		c.options = id3.Options{Algorithm: "optimal", Task: "classification", MinLeaf: &c.minLeaf, Features: []string{"a", "b"}}
		for i := range 40 {
			a, isRare := float64(i%2), i < 4
			c.rows = append(c.rows, example{x: []float64{a, when(isRare, 0, 1)}, y: when(isRare, 2, a), weight: 1, say: 1})
		}
		checkOptimal(t, rand.New(rand.NewPCG(0, 0)), c, 2, 99, 0)
	}
}

func checkOptimal(t *testing.T, random *rand.Rand, c *trial, depth, mostLeaves int, alpha float64) {
	t.Helper()
	if depth >= 0 {
		c.options.MaxDepth = &depth
	}
	if mostLeaves < 99 {
		c.options.MaxLeaves = &mostLeaves
	}
	c.options.Alpha = &alpha
	trees := bruteForce{c.reference, map[string]errorsByLeaves{}}.trees(c.rows, depth)
	want, wantLeaves, fewestErrors := math.Inf(1), 0, math.Inf(1)
	for leaves := 1; leaves <= mostLeaves; leaves++ {
		if errors, found := trees[leaves]; found {
			if cost := errors/size(c.rows) + alpha*float64(leaves); cost < want-1e-9 {
				want, wantLeaves = cost, leaves
			}
			fewestErrors = min(fewestErrors, errors/size(c.rows)*support(c.rows))
		}
	}

	m, _ := train(t, c.source(random), "y", c.options)
	describe(t, m, 0, c.rows) // which checks the thresholds
	s := m.Summary()
	if got := errorRate(m) + alpha*float64(s.Leaves); math.Abs(got-want) > 1e-9 || s.Leaves != wantLeaves || !s.Proven || depth >= 0 && s.Depth > depth {
		t.Errorf("%s on %d rows: cost %v with %d leaves (proven %v), want %v with %d", s.Options, len(c.rows), got, s.Leaves, s.Proven, want, wantLeaves)
	}
	if s.LowerBound > fewestErrors+1e-5 || alpha == 0 && s.LowerBound < fewestErrors-1e-5 {
		t.Errorf("%s on %d rows: lower_bound is %v, and the fewest errors are %v", s.Options, len(c.rows), s.LowerBound, fewestErrors)
	}
}

// noise is a table that no search finishes.
func noise(random *rand.Rand, rows int) *trial {
	t := &trial{reference: reference{categorical: make([]bool, 4)}}
	t.options = id3.Options{Algorithm: "optimal", Task: "classification", Features: []string{"a", "b", "c", "d"}}
	for range rows {
		x := []float64{random.Float64(), random.Float64(), random.Float64(), random.Float64()}
		t.rows = append(t.rows, example{x: x, y: float64(random.IntN(3)), weight: 1})
	}
	return t
}

// At depth 3 these tables are large enough for threads to share the cuts.
func TestOptimalTreeIsTheSameInAnyRowOrderOnAnyThreads(t *testing.T) {
	for seed := range testenv.Seeds(3) {
		random := rand.New(rand.NewPCG(seed, 6))
		c := noise(random, 140)
		c.options.MaxDepth, c.options.Threads = new(3), 1
		_, alone := train(t, c.source(random), "y", c.options)
		c.options.Threads = 3
		if _, shared := train(t, c.source(random), "y", c.options); !bytes.Equal(alone, shared) {
			t.Errorf("seed %d: other bytes in another order on 3 threads", seed)
		}
	}
}

func TestUnfinishedSearchSaysSoAndIsNoWorseThanGreedy(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 7))
	c := noise(random, 500)
	for _, seconds := range []float64{1e-9, 0.2} {
		c.options.Algorithm, c.options.MaxDepth, c.options.MaxSeconds = "id3", new(6), nil
		greedy, _ := train(t, c.source(random), "y", c.options)
		c.options.Algorithm, c.options.MaxSeconds = "optimal", &seconds
		m, _ := train(t, c.source(random), "y", c.options)
		if s := m.Summary(); s.Proven || len(s.Warnings) != 1 || errorRate(m) > errorRate(greedy) || s.LowerBound > 500*errorRate(m) {
			t.Errorf("after %v s: proven %v, warnings %q, lower_bound %v, error rate %v against the greedy %v",
				seconds, s.Proven, s.Warnings, s.LowerBound, errorRate(m), errorRate(greedy))
		}
	}
}

func TestSearchCanBeCancelled(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 8))
	c := noise(random, 500)
	c.options.MaxSeconds = new(1e6)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := id3.Train(ctx, c.source(random), "y", c.options); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
