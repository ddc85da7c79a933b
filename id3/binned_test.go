package id3_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// The exact learner is checked against the reference, so it can be this one's.
func TestEnoughBinsGiveTheExactTrees(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	compare := func(name string, source func() id3.Source, label string, options id3.Options, bins int) {
		t.Helper()
		exact, _ := train(t, source(), label, options)
		options.Bins = &bins
		binned, _ := train(t, source(), label, options)
		if diff := cmp.Diff(exact.Trees, binned.Trees, cmpopts.EquateApprox(1e-9, 1e-12)); diff != "" {
			t.Fatalf("%s (-exact +binned):\n%s", name, diff)
		}
	}
	for seed := range testenv.Seeds(400) {
		random := rand.New(rand.NewPCG(seed, 4))
		c := randomTrial(random, pick(random, 1, 5, 30, 60, 150, 150, 900))
		c.options.Threads = 1 + random.IntN(3)
		compare(fmt.Sprint("seed ", seed), func() id3.Source { return c.source(random) }, "y", c.options, 1000)
	}
	for _, label := range []string{"two", "five", "amount"} {
		for _, text := range []string{
			``, `, "algorithm": "forest", "trees": 2, "max_depth": 8`, `, "algorithm": "cart", "max_leaves": 12`, `, "order": ["kind", "day"]`,
			`, "algorithm": "id3", "max_depth": 3`, `, "class_weight": "balanced", "task": "classification"`,
		} {
			if label == "amount" && strings.Contains(text, "class") {
				continue
			}
			options := mixedOptions(t, text)
			compare(label+text, func() id3.Source { return mixedTable(300) }, label, options, 300)
			// So many rows are counted by subtraction.
			options.Features, options.Cuts = []string{"small", "kind", "day", "flag", "gaps"}, map[string][]float64{"gaps": {3, 3.5, 20}}
			compare(label+text, func() id3.Source { return mixedTable(9000) }, label, options, 200)
		}
	}
}

func TestFewBinsHoldEqualSharesInAnyRowOrder(t *testing.T) {
	const rows, bins = 100_000, 8
	table := func(order []int) id3.Source {
		s := &rowSource{columns: []string{"x", "y"}}
		for _, i := range order {
			x := float64(i) * float64(i) * float64(i) // far from evenly spread
			s.rows = append(s.rows, []id3.Value{id3.Float(x), id3.Float(float64(i))})
		}
		return s
	}
	order := rand.New(rand.NewPCG(0, 0)).Perm(rows)
	options := id3.Options{Algorithm: "id3", Task: "regression", Bins: new(bins), Threads: 1}
	m, stored := train(t, table(order), "y", options)
	if leaves := m.Trees[0].Leaves(); leaves != bins {
		t.Errorf("%d bins gave %d leaves", bins, leaves)
	}
	for _, n := range m.Trees[0] {
		if share := n.Support / rows * bins; n.IsLeaf() && (share < 0.9 || share > 1.1) {
			t.Errorf("a bin holds %v of %d rows", n.Support, rows)
		}
	}
	slices.Sort(order)
	options.Threads = 3
	if _, again := train(t, table(order), "y", options); !bytes.Equal(stored, again) {
		t.Error("another row order gave other bytes")
	}
}
