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

func TestDerivativesAreTheSlopeAndCurveOfTheLoss(t *testing.T) {
	row := &targets{labels: []float64{3}, classes: []uint16{1}}
	for _, loss := range []Loss{Squared{}, Logistic{}, Multinomial{}, Poisson{Event: 1}, Tweedie{Poisson{Event: 1}, 1.3}} {
		at := func(step float64) *state {
			scores := []float64{0.4 + step}
			if loss.Link() == model.Softmax {
				scores = append(scores, -0.3, 1)
			}
			s := oneRow(loss.Link(), scores)
			if _, err := s.startRound(t.Context(), 1); err != nil {
				t.Fatal(err)
			}
			return s
		}
		const h = 1e-4
		below, here, above := loss.rowLoss(row, at(-h), 0), loss.rowLoss(row, at(0), 0), loss.rowLoss(row, at(h), 0)
		got, want := make([]derivatives, 1), derivatives{(above - below) / (2 * h), (above - 2*here + below) / (h * h)}
		if loss.gradients(row, at(0), 0, []int32{0}, got); math.Abs(got[0].gradient-want.gradient) > 1e-5 || math.Abs(got[0].hessian-want.hessian) > 1e-5 {
			t.Errorf("%T has the derivatives %v; want %v", loss, got[0], want)
		}
	}
}

func TestANewCategoryGetsTheMeanOfTheKnownOnesOverManyTrees(t *testing.T) {
	// Each tree gives 1 to one known category and 0 to the other. No one tree can give a half.
	r, drift, sum := router{feature: 0, known: []int32{0, 1}}, 0.0, 0.0
	for range 10 {
		tree := model.Tree{
			{Parent: model.None, Support: 2},
			{Feature: model.None, When: model.Condition{Codes: []int32{0}}, Value: 1, Support: 1},
			{Feature: model.None, When: model.Condition{Codes: []int32{1, 2}, Null: true}, Support: 1},
		}
		tree.Link()
		if r.route(tree, []int32{2}, &drift); tree[1].When.Holds(2) {
			sum++
		}
	}
	if sum != 5 {
		t.Errorf("it gets %v of 10", sum)
	}
}
