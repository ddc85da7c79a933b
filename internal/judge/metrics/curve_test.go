package metrics

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

func TestThinningKeepsTheCheapestCutoffAtAnyCosts(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	var r Ranking
	for range 5000 {
		p := random.Float64()
		r.Add(p, Row(random.Float64() < p, 1+random.Float64()))
	}
	curve := r.Curve()
	thinned := curve.Thinned(20)
	if len(thinned) > 200 {
		t.Errorf("%d cut-offs are left", len(thinned))
	}
	for miss := 0.01; miss < 100; miss *= 1.3 {
		cheaper := func(a, b Cutoff) int {
			return cmp.Compare(a.Flagged.Negative-miss*a.Flagged.Positive, b.Flagged.Negative-miss*b.Flagged.Positive)
		}
		if got, want := slices.MinFunc(thinned, cheaper), slices.MinFunc(curve, cheaper); got != want {
			t.Errorf("where a miss costs %v, the cheapest is %v, not %v", miss, want, got)
		}
	}
}

func TestTopAndCalibration(t *testing.T) {
	var r Ranking
	r.Add(0.9, Counts{3, 1})
	r.Add(0.5, Counts{1, 1})
	r.Add(0.2, Counts{0, 6})
	if got, want := r.Curve().Top(5.0/12), (Counts{3.5, 1.5}); got != want {
		t.Errorf("the top five rows are %v, not %v", got, want)
	}
	bands := r.Curve().Calibration(2)
	if len(bands) != 2 || bands[0].Counts != (Counts{4, 2}) || math.Abs(bands[0].Probability-4.6/6) > 1e-12 || bands[1].Rate() != 0 {
		t.Errorf("the bands are %v", bands)
	}
}

func TestRoundingProbabilitiesHardlyMovesTheAUC(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	fine, coarse := newProbabilities(3), newProbabilities(3)
	for i := range 20_000 {
		p, actual := math.Pow(random.Float64(), 8), int32(1+random.IntN(2))
		if random.Float64() < p {
			actual = 0
		}
		for _, judged := range []*Probabilities{fine, coarse} {
			judged.count([]model.Count{{Class: 0, Support: p}, {Class: 1, Support: 0.4 * (1 - p)}, {Class: 2, Support: 0.6 * (1 - p)}}, []model.Count{{Class: actual, Support: 1}})
		}
		if i == 100 {
			coarse.coarsen()
		}
	}
	if math.Abs(fine.AUC()-coarse.AUC()) > 1e-3 || coarse.scores > fine.scores/2 {
		t.Errorf("%d scores give %v, and %d rounded ones %v", fine.scores, fine.AUC(), coarse.scores, coarse.AUC())
	}
}

func TestAFewRiskyRowsGetABandOfTheirOwn(t *testing.T) {
	var r Ranking
	r.Add(0.6, Counts{Positive: 12, Negative: 8})
	for i := range 100 {
		r.Add(float64(i)/5000, Counts{Positive: 1, Negative: 99})
	}
	if top := r.Curve().Calibration(10)[0]; top.Total() != 20 {
		t.Errorf("the riskiest band has %v rows", top.Total())
	}
}
