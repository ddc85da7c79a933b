package id3_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

type rowSource struct {
	columns []string
	rows    [][]id3.Value
}

func (s *rowSource) Columns() []string { return s.columns }

func (s *rowSource) Next() ([]id3.Value, error) {
	if len(s.rows) == 0 {
		return nil, io.EOF
	}
	row := s.rows[0]
	s.rows = s.rows[1:]
	return row, nil
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// A trial is a random table and options, for both learners.
type trial struct {
	reference
	rows    []example
	options id3.Options
}

func randomTrial(random *rand.Rand, rows int) *trial {
	t := &trial{reference: reference{regression: random.IntN(3) == 0, binary: random.IntN(3) > 0}}
	t.criterion = pick(random, "entropy", "gini", "gain_ratio", "net_gain", "net_gain")
	t.minLeaf, t.minGain, t.maxDepth = pick(random, 0.25, 0.25, 2, 7), pick(random, 0, 0, 0, 0.0321), pick(random, -1, -1, 2, 4)
	t.options = id3.Options{Algorithm: "id3", Task: "classification", Split: "multiway", Merge: new(false), MinLeaf: &t.minLeaf, MinGain: &t.minGain, NoGroup: true}
	if t.regression {
		t.options.Task, t.criterion = "regression", pick(random, "variance", "net_gain")
	}
	if t.options.Criterion = t.criterion; t.binary {
		t.options.Split = "binary"
	}
	if t.maxDepth >= 0 {
		t.options.MaxDepth = &t.maxDepth
	}
	t.fill(random, rows)
	t.weigh(random)
	return t
}

func (t *trial) fill(random *rand.Rand, rows int) {
	var distinct []int
	var nulls []float64
	for i := range 1 + random.IntN(4) {
		t.categorical = append(t.categorical, random.IntN(3) == 0)
		if distinct = append(distinct, pick(random, 1, 2, 4, 9, 1000)); t.categorical[i] {
			distinct[i] = pick(random, 2, 3, 6)
		}
		nulls, t.options.Features = append(nulls, pick(random, 0, 0, 0.1, 0.6)), append(t.options.Features, fmt.Sprint("x", i))
	}
	classes, noise, xor := pick(random, 2, 2, 3, 6), pick(random, 0, 0.2, 1), random.IntN(3) == 0
	for range rows {
		e := example{weight: 1}
		for i, n := range distinct {
			x := random.IntN(n)
			if xor && i < 2 {
				e.y = math.Abs(e.y - float64(2*x/n))
			} else if !xor {
				e.y += float64(classes*x/n) / 2
			}
			if e.x = append(e.x, float64(x)); random.Float64() < nulls[i] {
				e.x[i] = math.NaN()
			} else if !t.categorical[i] && n > 4 {
				e.x[i] = (e.x[i] - 3) / 8
			}
		}
		if random.Float64() < noise {
			e.y = float64(random.IntN(classes))
		}
		if !t.regression {
			e.y = float64(int(e.y) % classes)
		}
		t.rows = append(t.rows, e)
	}
}

// weigh gives rows no weights, counts or fractions, and classes weights or none.
func (t *trial) weigh(random *rand.Rand) {
	weights := pick(random, []float64{1}, []float64{1}, []float64{1, 2, 5}, []float64{0.25, 1, 2.5})
	if len(weights) > 1 {
		t.options.Weight = "weight"
	}
	favoured := !t.regression && random.IntN(4) == 0
	if favoured {
		t.options.ClassWeight = map[string]float64{fmt.Sprint(t.rows[0].y): 3}
	}
	counts := true
	for i := range t.rows {
		e := &t.rows[i]
		e.weight = pick(random, weights...)
		if e.say, counts = e.weight, counts && e.weight == math.Trunc(e.weight); favoured && e.y == t.rows[0].y {
			e.say *= 3
		}
	}
	evidence, total := float64(len(t.rows)), size(t.rows)
	if counts {
		evidence = support(t.rows)
	} else {
		power := func(n float64) float64 { return sum(t.rows, func(e example) float64 { return math.Pow(e.weight, n) }) }
		t.inflation = value.Round(power(3)/power(2)/(power(1)/evidence), 3)
	}
	for i := range t.rows {
		t.rows[i].say *= evidence / total
	}
}

// source lists the rows in a random order, with some numbers as text.
func (t *trial) source(random *rand.Rand) id3.Source {
	s := &rowSource{columns: append([]string{"y", "weight"}, t.options.Features...)}
	for _, i := range random.Perm(len(t.rows)) {
		row := []id3.Value{id3.Float(t.rows[i].y), id3.Float(t.rows[i].weight)}
		for feature, x := range t.rows[i].x {
			v := id3.Float(x)
			if x == x && t.categorical[feature] {
				v = id3.Text(fmt.Sprint("c", x))
			} else if x == x && i%3 == 0 {
				v = id3.Text(fmt.Sprint(x))
			}
			row = append(row, v)
		}
		s.rows = append(s.rows, row)
	}
	return s
}

func train(t testing.TB, source id3.Source, label string, options id3.Options) (*model.Model, []byte) {
	t.Helper()
	trained, err := id3.Train(t.Context(), source, label, options)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := trained.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := model.Decode(stored)
	if err != nil {
		t.Fatal(err)
	}
	return decoded, stored
}

// describe writes a trained tree as the reference does, by sending rows down it.
func describe(t *testing.T, m *model.Model, node int, rows []example) string {
	nodes := m.Trees[0]
	if nodes[node].IsLeaf() {
		return describeLeaf(nodes[node].Support, m.Answer(&nodes[node]).Float())
	}
	feature := int(nodes[node].Feature)
	f := &m.Features[feature]
	var branches []string
	for child := range nodes.Children(node) {
		var held []float64
		taken := where(rows, func(e example) bool {
			x := e.x[feature]
			if x == x && f.Categories != nil {
				x = float64(slices.Index(f.CategoryNames(), fmt.Sprint("c", x)))
			}
			return nodes[child].When.Holds(x)
		})
		for _, part := range values(taken, feature) {
			held = append(held, part[0].x[feature])
		}
		branches = append(branches, fmt.Sprint(held, describe(t, m, child, taken)))
	}
	if threshold, ok := nodes.Threshold(node); ok {
		low, high := math.Inf(-1), math.Inf(1)
		for _, e := range rows {
			if x := e.x[feature]; x <= threshold {
				low = max(low, x)
			} else if x == x {
				high = min(high, x)
			}
		}
		if threshold != (low+high)/2 {
			t.Errorf("the threshold between %v and %v is %v", low, high, threshold)
		}
	}
	return describeTest(feature, branches)
}

func TestSameTreeAsTheReference(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for seed := range testenv.Seeds(1200) {
		random := rand.New(rand.NewPCG(seed, 0))
		c := randomTrial(random, pick(random, 1, 2, 5, 12, 12, 30, 30, 30, 60, 60, 60, 150))
		c.options.Threads = 1 + random.IntN(4)
		m, _ := train(t, c.source(random), "y", c.options)
		if diff := cmp.Diff(c.grow(c.rows, 0), describe(t, m, 0, c.rows)); diff != "" {
			options, _ := c.options.MarshalJSON()
			t.Fatalf("seed %d, %s (-reference +learner):\n%s", seed, options, diff)
		}
	}
}

// Only a table this large is counted in blocks that are skipped and halved.
func TestSameStumpAsTheReferenceOnManyRows(t *testing.T) {
	testenv.Slow(t)
	for seed := range testenv.Seeds(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		c := randomTrial(random, 700)
		c.maxDepth, c.options.MaxDepth = 1, new(1)
		m, _ := train(t, c.source(random), "y", c.options)
		if diff := cmp.Diff(c.grow(c.rows, 0), describe(t, m, 0, c.rows)); diff != "" {
			t.Fatalf("seed %d (-reference +learner):\n%s", seed, diff)
		}
	}
}

// The tables are large enough for threads to share nodes and features.
func TestSameBytesInAnyRowOrderOnAnyThreads(t *testing.T) {
	for seed := range testenv.Seeds(30) {
		random := rand.New(rand.NewPCG(seed, 2))
		c := randomTrial(random, pick(random, 300, 300, 25_000))
		for i := range c.rows {
			if c.rows[i].weight *= 1.1; c.regression {
				c.rows[i].y += random.Float64()
			}
		}
		algorithm := []string{"auto", "id3", "cart", "forest", "boost"}[seed%5]
		options := id3.Options{Algorithm: algorithm, Task: c.options.Task, Features: c.options.Features, Weight: c.options.Weight, ClassWeight: c.options.ClassWeight}
		if algorithm == "forest" || algorithm == "boost" && len(c.rows) > 300 {
			options.Trees = new(3)
		}
		options.Threads = 1
		_, alone := train(t, c.source(random), "y", options)
		options.Threads = 3
		if _, shared := train(t, c.source(random), "y", options); !bytes.Equal(alone, shared) {
			t.Errorf("seed %d: %s gives other bytes in another order on 3 threads", seed, algorithm)
		}
	}
}

func TestSummaryOptionsGiveTheSameTrees(t *testing.T) {
	for seed := range testenv.Seeds(60) {
		random := rand.New(rand.NewPCG(seed, 3))
		c := randomTrial(random, pick(random, 20, 200))
		options := id3.Options{Algorithm: pick(random, "auto", "auto", "cart"), Task: c.options.Task, Features: c.options.Features, Weight: c.options.Weight}
		first, _ := train(t, c.source(random), "y", options)
		var chosen id3.Options
		if err := chosen.UnmarshalJSON(first.Report.Options); err != nil {
			t.Fatal(err)
		}
		second, _ := train(t, c.source(random), "y", chosen)
		if diff := cmp.Diff(first.Trees, second.Trees); diff != "" {
			t.Fatalf("seed %d, %s:\n%s", seed, first.Report.Options, diff)
		}
	}
}
