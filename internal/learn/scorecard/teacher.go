package scorecard

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
)

// A teacher is boosted stumps on one fold: many small steps, whose sum is smooth and has little of the rows' luck.
type teacher struct {
	*fitting
	fitted, heldOut *sample
	random          *rand.Rand

	start                 float64
	stumps                []stump
	scores, heldOutScores []float64
	residuals, curvatures []float64 // of the fitted rows, weighted
	sites                 []site
	sums                  []sum // scratch space
}

// A stump adds one number where its rule holds, and another to the other rows that the rule is within.
type stump struct {
	rule
	yes, no, gain float64
}

// A site is a feature that stumps may test, among all rows or those that pass some test.
type site struct {
	feature int
	within  *test
	rows    []int32
	gain    float64 // when it was last tried
}

type sum struct{ residual, curvature float64 }

func (s sum) plus(other sum) sum {
	return sum{s.residual + other.residual, s.curvature + other.curvature}
}
func (s sum) minus(other sum) sum {
	return sum{s.residual - other.residual, s.curvature - other.curvature}
}

func (f *fitting) newTeacher(number int, fitted, heldOut *sample) *teacher {
	t := &teacher{fitting: f, fitted: fitted, heldOut: heldOut, random: rand.New(rand.NewPCG(uint64(f.Seed), uint64(number))), start: f.startOf(fitted)}
	t.residuals, t.curvatures = make([]float64, fitted.len()), make([]float64, fitted.len())
	all := ints.UpTo(int32(fitted.len()))
	for feature := range fitted.bins {
		if derive.FormOf(&f.rows.Features[feature]) != derive.Year { // whose lines would only cancel those of the date itself
			t.sites = append(t.sites, site{feature: feature, rows: all})
		}
	}
	t.stopAt(0)
	return t
}

// startOf returns the best constant score.
func (f *fitting) startOf(s *sample) float64 {
	var total, weight info.Sum
	for row, label := range s.labels {
		total.Add(s.weights[row] * (label - s.labels[0]))
		weight.Add(s.weights[row])
	}
	return f.loss.score(s.labels[0] + total.Value()/weight.Value())
}

// stopAt drops the later stumps.
func (t *teacher) stopAt(stumps int) {
	t.stumps = t.stumps[:min(stumps, len(t.stumps))]
	t.scores, t.heldOutScores = t.scoresOf(t.fitted), t.scoresOf(t.heldOut)
}

func (t *teacher) scoresOf(s *sample) []float64 {
	scores := slices.Repeat([]float64{t.start}, s.len())
	for feature, effects := range t.effects() {
		for row := 0; effects != nil && row < len(scores); row++ {
			scores[row] += effects[s.bins[feature][row]]
		}
	}
	for i := range t.stumps {
		if t.stumps[i].within != nil {
			t.stumps[i].addTo(scores, s)
		}
	}
	return scores
}

// effects sums the stumps of one column, for each of its bins. A feature that none tests has nil.
func (t *teacher) effects() [][]float64 {
	effects := make([][]float64, len(t.fitted.bins))
	for _, s := range t.stumps {
		if s.within != nil {
			continue
		} else if effects[s.feature] == nil {
			effects[s.feature] = make([]float64, len(s.has))
		}
		for bin := range s.has {
			effects[s.feature][bin] += s.at(bin)
		}
	}
	return effects
}

func (s *stump) at(bin int) float64 {
	if s.has[bin] {
		return s.yes
	}
	return s.no
}

func (s *stump) addTo(scores []float64, rows *sample) {
	for row, bin := range rows.bins[s.feature] {
		if s.within == nil || s.within.passes(rows, row) {
			scores[row] += s.at(int(bin))
		}
	}
}

// stumpsInARound are added between two looks at every site, and at the held-out rows.
const stumpsInARound = 10

// round adds some stumps. Between them it tries only the few sites that last gained most, as gains change slowly.
func (t *teacher) round() {
	for i := range stumpsInARound {
		for row, score := range t.scores {
			residual, curvature := t.loss.derivatives(t.fitted.labels[row], score)
			t.residuals[row], t.curvatures[row] = residual*t.fitted.weights[row], curvature*t.fitted.weights[row]
		}
		tried := t.sites
		if i > 0 {
			slices.SortStableFunc(t.sites, func(a, b site) int { return cmp.Compare(b.gain, a.gain) })
			tried = t.sites[:min(len(t.sites), 3)]
		}
		// Most stumps choose among a few random cuts, which makes a slope of what would be one step.
		const fewCuts, exactEvery = 4, 3
		cuts, best := fewCuts, stump{}
		if i%exactEvery == 0 {
			cuts = math.MaxInt
		}
		for k := range tried {
			s := t.bestStump(&tried[k], cuts)
			if tried[k].gain = s.gain; s.gain > best.gain {
				best = s
			}
		}
		if best.test == nil { // it still counts, so that all folds keep in step
			best.test = &test{has: make([]bool, t.rows.Bins[0].Count+1)}
		}
		best.addTo(t.scores, t.fitted)
		best.addTo(t.heldOutScores, t.heldOut)
		t.stumps = append(t.stumps, best)
	}
}

// allowPairs adds sites within the tests that have gained most, for the features that have.
// Two columns may tell only together, so any room that is left goes to halves of the other features.
func (t *teacher) allowPairs() {
	const mostTests, mostFeatures, testsOfAFeature = 10, 10, 2
	gains := make([]float64, len(t.fitted.bins))
	for _, s := range t.stumps {
		gains[s.feature] += s.gain
	}
	var features []int
	for _, at := range t.sites {
		if t.direction(at.feature) == 0 {
			features = append(features, at.feature)
		}
	}
	slices.SortStableFunc(features, func(a, b int) int { return cmp.Compare(gains[b], gains[a]) })
	features = features[:min(len(features), mostFeatures)]
	tests, taken := 0, map[int]int{}
	candidates := strongest(t.stumps)
	for _, feature := range features {
		if gains[feature] == 0 {
			candidates = append(candidates, stump{rule: rule{test: t.halfOf(feature)}})
		}
	}
	for _, s := range candidates {
		if tests == mostTests || taken[s.feature] == testsOfAFeature || !slices.Contains(features, s.feature) {
			continue
		}
		tests, taken[s.feature] = tests+1, taken[s.feature]+1
		for _, side := range []*test{s.test, s.opposite()} {
			rows := slices.DeleteFunc(ints.UpTo(int32(t.fitted.len())), func(row int32) bool { return !side.passes(t.fitted, int(row)) })
			for _, feature := range features {
				if feature != s.feature {
					t.sites = append(t.sites, site{feature: feature, within: side, rows: rows})
				}
			}
		}
	}
}

// halfOf returns the test of a feature's first bins, as many as come nearest to half of the fitted rows.
func (t *teacher) halfOf(feature int) *test {
	half := &test{feature, make([]bool, t.rows.Bins[feature].Count+1)}
	counts, taken := make([]int, len(half.has)), 0
	for _, bin := range t.fitted.bins[feature] {
		counts[bin]++
	}
	for bin := 0; bin < len(counts) && 2*taken+counts[bin] < t.fitted.len(); bin++ {
		half.has[bin], taken = true, taken+counts[bin]
	}
	return half
}

// strongest joins the stumps of equal rules, and sorts them by what they gained together.
func strongest(stumps []stump) (joined []stump) {
	places := map[string]int{}
	for _, s := range stumps {
		key := s.key()
		if s.within != nil {
			key += s.within.key()
		}
		if place, isKnown := places[key]; isKnown {
			joined[place].gain += s.gain
		} else if s.gain > 0 {
			places[key], joined = len(joined), append(joined, s)
		}
	}
	slices.SortStableFunc(joined, func(a, b stump) int { return cmp.Compare(b.gain, a.gain) })
	return joined
}
