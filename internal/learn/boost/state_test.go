package boost

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

func oneRow(link model.Link, scores []float64) *state {
	s := &state{link: link, scores: slices.Collect(slices.Chunk(make([]float64, len(scores)), 1)), perTotal: make([]float64, 1)}
	s.fill(scores)
	return s
}

func TestKeptScoresSurviveAnySteps(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	s, want := oneRow(model.Logit, []float64{0}), 0.0
	for range 5000 {
		step := random.NormFloat64() * []float64{0.1, 100, 5000}[random.IntN(3)]
		if random.IntN(4) == 0 {
			step = -want
		}
		s.add(0, []int32{0}, step)
		if want += step; math.Abs(s.decode(0, 0)-want) > 1e-7 {
			t.Fatalf("the score is %v; want %v", s.decode(0, 0), want)
		}
	}
}

func TestSoftmaxOfFarScores(t *testing.T) {
	for _, offset := range []float64{0, 900, -900} {
		s := oneRow(model.Softmax, []float64{offset + math.Log(3), offset, offset - 2000})
		if _, err := s.startRound(t.Context(), 1); err != nil {
			t.Fatal(err)
		}
		if p, gap := s.scores[0][0]*s.perTotal[0], s.decode(1, 0)-s.decode(2, 0); math.Abs(p-0.75) > 1e-12 || math.Abs(gap-2000) > 1e-9 {
			t.Errorf("around %v, the probability is %v and the gap %v", offset, p, gap)
		}
	}
}

// The bound of each class's step, summed, must hold for all the steps at once.
func TestMultinomialCurveBoundsAWholeRound(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	for range 20_000 {
		shares, total := make([]float64, 2+random.IntN(4)), 0.0
		for class := range shares {
			shares[class] = math.Exp(3 * random.NormFloat64())
			total += shares[class]
		}
		size, after, bound := math.Exp(2*random.NormFloat64()-2), 0.0, 0.0
		for _, share := range shares {
			p, step := share/total, min(100, size*random.NormFloat64())
			after += p * math.Exp(step)
			bound += p*step + p*(1-p)*Multinomial{}.curvatureBound(step)
		}
		if math.Log(after) > bound+1e-12 {
			t.Fatalf("the loss rises by %v, past the bound of %v", math.Log(after), bound)
		}
	}
}
