package id3_test

import (
	"fmt"
	"math"
	bitcount "math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/explain"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// knowing is a tree's answer when only some features are known, by the definition.
func knowing(t model.Tree, node int, row []float64, known uint, answer func(*model.Node) float64) (mean float64) {
	n := &t[node]
	if n.IsLeaf() {
		return answer(n)
	}
	isKnown, support := known&(1<<n.Feature) != 0, 0.0
	for child := range t.Children(node) {
		if isKnown && t[child].When.Holds(row[n.Feature]) {
			return knowing(t, child, row, known, answer)
		}
		mean, support = mean+t[child].Support*knowing(t, child, row, known, answer), support+t[child].Support
	}
	if isKnown {
		return answer(n)
	}
	return mean / support
}

func modelKnowing(m *model.Model, class int, row []float64, known uint) (total float64) {
	answer := func(n *model.Node) float64 {
		if m.Kind.HasValues(m.Header) {
			return n.Value
		}
		return n.Share(class)
	}
	kind, isBoosted := m.Kind.(model.Boosted)
	if !isBoosted {
		for _, t := range m.Trees {
			total += knowing(t, 0, row, known, answer) / float64(len(m.Trees))
		}
		return total
	}
	scores := slices.Clone(kind.Start)
	for i, t := range m.Trees {
		scores[i%len(scores)] += knowing(t, 0, row, known, answer)
	}
	if kind.Link == model.Logit {
		scores = []float64{-scores[0], scores[0]}
	}
	return scores[max(0, class)]
}

// shapley is what a feature adds, averaged over every order in which features can become known.
func shapley(value func(known uint) float64, feature, features int) (total float64) {
	for known := range uint(1 << features) {
		if before := float64(bitcount.OnesCount(known)); known&(1<<feature) == 0 {
			orders := math.Gamma(before+1) * math.Gamma(float64(features)-before) / math.Gamma(float64(features)+1)
			total += orders * (value(known|1<<feature) - value(known))
		}
	}
	return total
}

func TestContributionsAreShapleyValues(t *testing.T) {
	for seed := range testenv.Seeds(200) {
		random := rand.New(rand.NewPCG(seed, 5))
		c := randomTrial(random, pick(random, 10, 40, 80))
		for range random.IntN(4) { // so that paths have up to seven features
			c.categorical, c.options.Features = append(c.categorical, false), append(c.options.Features, fmt.Sprint("x", len(c.categorical)))
			for i := range c.rows {
				c.rows[i].x = append(c.rows[i].x, random.Float64())
			}
		}
		options := pick(random, id3.Options{Algorithm: "id3"}, id3.Options{Algorithm: "id3", Nulls: "share", Smooth: new(3.0), MaxDepth: new(5)},
			id3.Options{Algorithm: "forest", Trees: new(3)}, id3.Options{Algorithm: "boost", Trees: new(3), MinLeaf: new(1.0)})
		options.Task, options.Features, options.Weight = c.options.Task, c.options.Features, c.options.Weight
		m, _ := train(t, c.source(random), "y", options)

		var reasons []*explain.Reason
		for range 5 {
			r := &explain.Reason{Class: model.None}
			if !m.IsRegression() {
				r.Class = random.IntN(len(m.Label.Categories))
			}
			for i, f := range m.Features {
				x := pick(random, c.rows...).x[i]
				if f.Categories != nil {
					x = float64(random.IntN(len(f.Categories)+1) - 1)
				}
				r.Row = append(r.Row, pick(random, x, x, x, math.NaN()))
			}
			reasons = append(reasons, r)
		}
		explainer := explain.NewExplainer(m)
		if err := explainer.Explain(t.Context(), 2, reasons); err != nil {
			t.Fatal(err)
		}
		for _, r := range reasons {
			values := make([]float64, 1<<len(m.Features))
			for known := range values {
				values[known] = modelKnowing(m, r.Class, r.Row, uint(known))
			}
			want := []float64{values[0]}
			for feature := range m.Features {
				want = append(want, shapley(func(known uint) float64 { return values[known] }, feature, len(m.Features)))
			}
			got := append([]float64{explainer.Baseline(r.Class)}, r.Contributions...)
			if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-10)); diff != "" {
				t.Fatalf("seed %d, %s, row %v (-definition +ours):\n%s", seed, options.Algorithm, r.Row, diff)
			}
		}
	}
}
