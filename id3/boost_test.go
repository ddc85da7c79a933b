package id3_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
)

// A family makes up rows whose right answer is known: from three uniform numbers,
// a label, and its mean, its quantile or the probability of the class 1.
type family struct {
	name    string
	options string
	draw    func(random *rand.Rand, a, b, c float64) (label, truth float64)
	// worst is the regret allowed: the error as a share of the best constant's.
	worst float64
}

func chance(random *rand.Rand, p float64) (label, truth float64) {
	return when(random.Float64() < p, 1, 0), p
}

func when(condition bool, so, otherwise float64) float64 {
	if condition {
		return so
	}
	return otherwise
}

func count(random *rand.Rand, mean float64) (n float64) {
	for left := mean - random.ExpFloat64(); left > 0; left -= random.ExpFloat64() {
		n++
	}
	return n
}

var families = []family{
	{"a rare segment", `"task": "classification"`, func(r *rand.Rand, a, _, _ float64) (float64, float64) {
		return chance(r, when(a > 0.98, 0.5, 0.001))
	}, 0.25},
	{"a weighted class", `"class_weight": {"1": 20}`, func(r *rand.Rand, a, b, _ float64) (float64, float64) {
		return chance(r, when(a > 0.8 && b > 0.5, 0.7, 0.02))
	}, 0.25},
	{"a rare one of five classes", `"task": "classification"`, func(r *rand.Rand, a, b, _ float64) (float64, float64) {
		rare, p := chance(r, when(a < 0.03, 0.8, 0.001))
		return when(rare == 1, 1, 2+math.Floor(4*b)), p
	}, 0.15},
	{"a segment of large counts", `"loss": "poisson"`, func(r *rand.Rand, a, b, _ float64) (float64, float64) {
		mean := when(a > 0.98, 40, 0.1*b)
		return count(r, mean), mean
	}, 0.15},
	{"tiny rates", `"loss": "poisson"`, func(r *rand.Rand, a, _, _ float64) (float64, float64) {
		return 1e-9 * count(r, 5+20*a), 1e-9 * (5 + 20*a)
	}, 0.05},
	{"ties at the bottom", `"loss": "absolute"`, func(r *rand.Rand, a, b, _ float64) (float64, float64) {
		return when(a > 0.75, 50+30*b+r.NormFloat64(), 0), when(a > 0.75, 50+30*b, 0)
	}, 0.1},
	{"ties at the top", `"loss": "quantile", "quantile": 0.8`, func(r *rand.Rand, a, _, _ float64) (float64, float64) {
		return when(a > 0.3, 100, 20+10*r.Float64()), when(a > 0.3, 100, 28)
	}, 0.1},
	{"a list of prices", `"loss": "absolute"`, func(_ *rand.Rand, a, b, c float64) (float64, float64) {
		price := when(a < 0.55, 0, when(b < 0.6, 10, when(c < 0.7, 20, 90)))
		return price, price
	}, 0.1},
	{"outliers", `"loss": "quantile", "quantile": 0.9`, func(r *rand.Rand, a, _, _ float64) (float64, float64) {
		return when(r.Float64() < 0.005, 1e18, 100*a+10*r.Float64()), 100*a + 9
	}, 0.1},
	{"huge amounts", `"task": "regression"`, func(r *rand.Rand, a, b, _ float64) (float64, float64) {
		return 1e200 * (a + b) * r.ExpFloat64(), 1e200 * (a + b)
	}, 0.15},
	{"claims", `"loss": "tweedie"`, func(r *rand.Rand, a, b, _ float64) (float64, float64) {
		claims, size := when(a > 0.8, 1, 0.05), when(b > 0.5, 900, 300)
		return count(r, claims) * size * (0.5 + r.Float64()), claims * size
	}, 0.15},
	{"tiny amounts, nearly counts", `"loss": "tweedie", "power": 1.05`, func(r *rand.Rand, a, _, _ float64) (float64, float64) {
		return 1e-9 * count(r, when(a > 0.97, 30, 0.1)), 1e-9 * when(a > 0.97, 30, 0.1)
	}, 0.15},
	{"costs of many sizes", `"loss": "tweedie", "power": 2`, func(r *rand.Rand, a, _, _ float64) (float64, float64) {
		mean := 1e6 * math.Pow(100, math.Floor(3*a))
		return mean * r.ExpFloat64(), mean
	}, 0.15},
}

// A madeRow has the features a, b and c.
type madeRow struct {
	x                    []float64
	label, truth, weight float64
}

func (f family) rows(random *rand.Rand, n int) []madeRow {
	rows := make([]madeRow, n)
	for i := range rows {
		x := []float64{random.Float64(), random.Float64(), random.Float64()}
		label, truth := f.draw(random, x[0], x[1], x[2])
		rows[i] = madeRow{x, label, truth, 1}
	}
	return rows
}

func boostRows(t *testing.T, rows []madeRow, options ...string) *model.Model {
	t.Helper()
	source := &rowSource{columns: strings.Fields("a b c y w")}
	for _, r := range rows {
		source.rows = append(source.rows, []id3.Value{id3.Float(r.x[0]), id3.Float(r.x[1]), id3.Float(r.x[2]), id3.Float(r.label), id3.Float(r.weight)})
	}
	var o id3.Options
	options = slices.DeleteFunc(append(options, `"algorithm": "boost", "features": ["a", "b", "c"]`), func(text string) bool { return text == "" })
	if err := o.UnmarshalJSON([]byte("{" + strings.Join(options, ", ") + "}")); err != nil {
		t.Fatal(err)
	}
	m, _ := train(t, source, "y", o)
	return m
}

// answers are each row's number, or its probability of the class 1.
func answers(m *model.Model, rows []madeRow) (answers []float64) {
	vote := predict.Compile(m).NewVote()
	class, _ := m.FindClass(id3.Int(1))
	for _, r := range rows {
		if vote.Predict(r.x); m.IsRegression() {
			answers = append(answers, vote.Encoded())
		} else {
			answers = append(answers, vote.Share(class))
		}
	}
	return answers
}

// scoreOf is accuracy or R², by their definitions.
func scoreOf(m *model.Model, rows []madeRow) float64 {
	vote := predict.Compile(m).NewVote()
	var weight, right, mean, missed, spread float64
	for _, r := range rows {
		weight, mean = weight+r.weight, mean+r.weight*r.label/m.Scale
	}
	for _, r := range rows {
		vote.Predict(r.x)
		guess, label := vote.Value().Float()/m.Scale, r.label/m.Scale
		right += when(guess == label, r.weight, 0)
		missed += r.weight * (guess - label) * (guess - label)
		spread += r.weight * (label - mean/weight) * (label - mean/weight)
	}
	return when(m.IsRegression(), 1-missed/spread, right/weight)
}

func checkSummary(t *testing.T, m *model.Model, rows []madeRow) {
	t.Helper()
	if said, want := m.Report.TrainingScore, scoreOf(m, rows); math.Abs(said-want) > 1e-9*max(1, math.Abs(want)) {
		t.Errorf("the summary's score is %v, and the stored model's %v", said, want)
	}
}

func regret(f family, guesses []float64, rows []madeRow) float64 {
	power := when(strings.Contains(f.options, "absolute") || strings.Contains(f.options, "quantile"), 1, 2)
	var truths []float64
	constant := 0.0
	for _, r := range rows {
		truths, constant = append(truths, r.truth), constant+r.truth/float64(len(rows))
	}
	unit := slices.Max(truths)
	if slices.Sort(truths); power == 1 {
		constant = truths[len(truths)/2]
	}
	var ours, theirs float64
	for i, r := range rows {
		ours += math.Pow(math.Abs(guesses[i]-r.truth)/unit, power)
		theirs += math.Pow(math.Abs(constant-r.truth)/unit, power)
	}
	return ours / theirs
}

func warnsOfAConstant(m *model.Model) bool {
	return slices.ContainsFunc(m.Report.Warnings, func(warning string) bool { return strings.Contains(warning, "a constant") })
}

func TestDefaultBoostingFindsKnownAnswers(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	sizes := []int{3000, 21_000, 101_000} // the recipe differs at each
	for i, f := range families {
		for _, size := range sizes {
			t.Run(fmt.Sprint(f.name, " ", size), func(t *testing.T) {
				if i > 0 && (size > sizes[0] || !testenv.InSample(f.name, 2)) {
					testenv.Full(t)
				}
				t.Parallel()
				random := rand.New(rand.NewPCG(uint64(i), uint64(size)))
				known, fresh := f.rows(random, size), f.rows(random, 3000)
				m := boostRows(t, known, f.options)
				if got := regret(f, answers(m, fresh), fresh); !(got <= f.worst) || warnsOfAConstant(m) {
					t.Errorf("the regret is %.3g, with the warnings %q", got, m.Report.Warnings)
				}
				checkSummary(t, m, known)
			})
		}
	}
}

// lossByRound is the training loss of a model's start, and of its trees up to each round.
func lossByRound(m *model.Model, rows []madeRow, quantile float64) (losses []float64) {
	scores := make([][]float64, len(rows))
	for i := range scores {
		scores[i] = slices.Clone(m.Kind.(model.Boosted).Start)
	}
	trees := predict.Compile(m).Trees
	for next := 0; ; {
		total := 0.0
		for i, r := range rows {
			total += r.weight * lossOf(m, scores[i], r.label, quantile)
		}
		if losses = append(losses, total); next == len(trees) {
			return losses
		}
		for score := range m.Kind.(model.Boosted).Start {
			for i, r := range rows {
				scores[i][score] += m.Trees[next][trees[next].Node(trees[next].Reach(r.x))].Value
			}
			next++
		}
	}
}

func lossOf(m *model.Model, scores []float64, label, quantile float64) float64 {
	switch miss := (label - scores[0]) / m.Scale; {
	case m.Aim().Power == 2:
		return scores[0] + label*math.Exp(-scores[0])
	case m.Aim().Power > 1:
		p := m.Aim().Power
		return math.Exp((2-p)*scores[0])/(2-p) - label*math.Exp((1-p)*scores[0])/(1-p)
	case m.Kind.(model.Boosted).Link == model.Log:
		return math.Exp(scores[0]) - label*scores[0]
	case m.Kind.(model.Boosted).Link == model.Identity && quantile > 0:
		return max(quantile*miss, (quantile-1)*miss)
	case m.Kind.(model.Boosted).Link == model.Identity:
		return miss * miss
	}
	if scores = slices.Clone(scores); m.Kind.(model.Boosted).Link == model.Logit {
		scores = []float64{0, scores[0]}
	}
	class, _ := m.FindClass(id3.Float(label))
	weight := 1.0
	for other, classWeight := range m.ClassWeights { // which the stored start no longer has in it
		scores[other], weight = scores[other]+math.Log(classWeight), m.ClassWeights[class]
	}
	highest, total := slices.Max(scores), 0.0
	for _, score := range scores {
		total += math.Exp(score - highest)
	}
	return weight * (highest + math.Log(total) - scores[class])
}

func TestNoRoundRaisesTheTrainingLoss(t *testing.T) {
	testenv.Slow(t)
	manyClasses := family{name: "many classes", options: `"task": "classification"`, draw: func(r *rand.Rand, a, _, _ float64) (float64, float64) {
		return math.Floor(40 * when(r.Float64() < 0.1, r.Float64(), a)), 0
	}}
	for i, f := range append(families, manyClasses) {
		for trial := range testenv.Seeds(12) {
			random := rand.New(rand.NewPCG(uint64(i), trial))
			rows := f.rows(random, pick(random, 200, 700))
			rows[0].label = slices.MaxFunc(rows, func(a, b madeRow) int { return int(math.Copysign(1, a.label-b.label)) }).label
			rows[1].label = when(strings.Contains(f.options, "class"), 1, rows[1].label)
			options := []string{f.options, `"trees": 15`, pick(random, `"learning_rate": 1`, `"learning_rate": 0.6`, `"learning_rate": 0.1`),
				pick(random, "", `"min_leaf": 1`, `"max_depth": 1`), pick(random, "", "", `"subsample": 0.2`)}
			if trial%3 == 0 {
				options = append(options, `"weight": "w"`)
				for i := range rows {
					rows[i].weight = math.Exp(3 * random.NormFloat64())
				}
			}
			if trial%4 == 1 && !strings.Contains(f.name, "classes") {
				options = append(options, `"monotone": {"a": 1, "c": -1}`)
			}
			m, quantile := boostRows(t, rows, options...), when(strings.Contains(f.options, "absolute"), 0.5, 0)
			if _, share, found := strings.Cut(f.options, `"quantile": `); found {
				fmt.Sscan(share, &quantile)
			}
			losses := lossByRound(m, rows, quantile)
			for round := 1; round < len(losses); round++ {
				if !(losses[round] <= losses[round-1]+1e-10*math.Abs(losses[round-1])+1e-20) {
					t.Errorf("%s, with %v: round %d raises the loss from %v to %v", f.name, options, round, losses[round-1], losses[round])
				}
			}
			checkSummary(t, m, rows)
		}
	}
}

// segments are rows whose feature a is 0 or 1, with those labels.
func segments(usual, rare []float64) (rows []madeRow) {
	for a, labels := range [][]float64{usual, rare} {
		for _, label := range labels {
			rows = append(rows, madeRow{x: []float64{float64(a), 0, 0}, label: label, weight: 1})
		}
	}
	return rows
}

func TestTextbookStepIsShortenedOnlyIfItWouldRaiseTheLoss(t *testing.T) {
	zeros, ones := make([]float64, 19_960), slices.Repeat([]float64{1}, 40)
	const oneRound = `"trees": 1, "learning_rate": 0.1`
	rareStep := func(m *model.Model) float64 { return m.Trees[0][2].Value }

	// Newton's step for a pure leaf is 1 / p, which is long, but only helps.
	if got := rareStep(boostRows(t, segments(zeros, ones), oneRound)); math.Abs(got-0.1/0.002) > 1e-4 {
		t.Errorf("a pure leaf's step is %v", got)
	}
	// Here it is 50, where the loss is least at log(999), and the best of its halves is 6.25.
	mixed := boostRows(t, segments(zeros, append(ones[:20:20], zeros[:20]...)), oneRound)
	if got, other := rareStep(mixed), mixed.Trees[0][1].Value; math.Abs(got-0.1*(20-0.04)/(40*0.001*0.999)/8) > 1e-4 || math.Abs(other+0.1/0.999) > 1e-6 {
		t.Errorf("a mixed leaf's step is %v, and its sibling's %v", got, other)
	}
}

func TestTheLabelsUnitChangesOnlyTheUnitOfTheAnswers(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for i, f := range families {
		if strings.Contains(f.options, "class") || !testenv.InSample(f.name, 8) {
			continue
		}
		rows, unit := f.rows(rand.New(rand.NewPCG(uint64(i), 0)), 300), []float64{3e-7, 1.8e5}[i%2]
		want := answers(boostRows(t, rows, f.options), rows)
		for i := range rows {
			rows[i].label *= unit
		}
		for i, got := range answers(boostRows(t, rows, f.options), rows) {
			if math.Abs(got/unit-want[i]) > 1e-6*slices.Max(want) {
				t.Errorf("%s, times %v: an answer is %v, and was %v", f.name, unit, got/unit, want[i])
				break
			}
		}
	}
}

func TestCelsiusAndFahrenheitGiveOneModel(t *testing.T) {
	random := rand.New(rand.NewPCG(0, 0))
	var celsius, fahrenheit []madeRow
	for range 300 { // the features repeat, so only the labels can order the rows
		x := []float64{float64(random.IntN(4)), float64(random.IntN(3)), 0}
		label := 3*x[0] - 4*x[1] + 5*random.NormFloat64()
		celsius, fahrenheit = append(celsius, madeRow{x: x, label: label, weight: 1}), append(fahrenheit, madeRow{x: x, label: 32 + 1.8*label, weight: 1})
	}
	want := answers(boostRows(t, celsius), celsius)
	for i, got := range answers(boostRows(t, fahrenheit), celsius) {
		if math.Abs((got-32)/1.8-want[i]) > 1e-9 {
			t.Fatalf("an answer is %v °F, and was %v °C", got, want[i])
		}
	}
}

func TestAGivenL2IsInTheLabelsOwnUnit(t *testing.T) {
	for _, unit := range []float64{1e-6, 1, 1e3} {
		rows := segments(slices.Repeat([]float64{unit}, 50), slices.Repeat([]float64{3 * unit}, 50))
		m := boostRows(t, rows, `"loss": "poisson", "trees": 1, "learning_rate": 0.5, "l2": 2`)
		if got, want := m.Trees[0][2].Value, 0.5*50*unit/(100*unit+2); math.Abs(got/want-1) > 1e-6 {
			t.Errorf("with the unit %v, the step is %v; want %v", unit, got, want)
		}
		// Each row of the leaf has the gradient (2 − 3) u / √(2u), and the second derivative (3 + 2) u / 2 / √(2u).
		m = boostRows(t, rows, `"loss": "tweedie", "trees": 1, "learning_rate": 0.5, "l2": 2`)
		if got, want := m.Trees[0][2].Value, 0.5*50*unit/(125*unit+2*math.Sqrt(2*unit)); math.Abs(got/want-1) > 1e-6 {
			t.Errorf("with the unit %v, Tweedie's step is %v; want %v", unit, got, want)
		}
	}
}

func TestNoiseIsNoBetterThanAConstant(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	for i, options := range []string{`"task": "classification"`, `"task": "regression"`, `"loss": "poisson"`, `"loss": "absolute"`, `"loss": "quantile", "quantile": 0.9`, `"loss": "tweedie"`} {
		noise := family{draw: func(r *rand.Rand, _, _, _ float64) (float64, float64) { return count(r, 0.8), 0 }}
		for _, size := range []int{60, 2500} {
			if size > 60 && !testenv.InSample(options, 4) {
				continue
			}
			if m := boostRows(t, noise.rows(rand.New(rand.NewPCG(uint64(i), 1)), size), options); !warnsOfAConstant(m) {
				t.Errorf("%d rows, with %s: the warnings are %q", size, options, m.Report.Warnings)
			}
		}
	}
}

func TestOneHeavyRowLeavesTheOthersTheirSplits(t *testing.T) {
	f := family{draw: func(_ *rand.Rand, a, _, _ float64) (float64, float64) {
		return when(a > 0.5, 10.5, 0), when(a > 0.5, 10.5, 0)
	}}
	rows := f.rows(rand.New(rand.NewPCG(0, 0)), 1000)
	rows[0].weight = 1_000_000.5
	for _, options := range []string{`"trees": 50`, ""} {
		m := boostRows(t, rows, `"weight": "w"`, options)
		if got := regret(f, answers(m, rows), rows); got > 0.05 || warnsOfAConstant(m) {
			t.Errorf("with %q, the regret is %v, and the warnings are %q", options, got, m.Report.Warnings)
		}
	}
}

func TestCountsOfVeryDifferentSizes(t *testing.T) {
	testenv.Full(t)
	t.Parallel()
	testenv.Slow(t)
	for _, labels := range [][3]float64{{1, 5, 10_000}, {1e-300, 1, 5}} {
		var rows []madeRow
		for i := range 900 {
			rows = append(rows, madeRow{x: []float64{float64(i % 3), 0, 0}, label: labels[i%3], weight: 1})
		}
		const textbook = `, "trees": 200, "learning_rate": 0.2`
		for _, options := range []string{`"loss": "poisson"`, `"loss": "poisson"` + textbook, `"loss": "tweedie"`, `"loss": "tweedie"` + textbook} {
			for i, got := range answers(boostRows(t, rows, options), rows[:3]) {
				if math.Abs(got-labels[i]) > 0.05*max(1, labels[i]) {
					t.Errorf("with %q, %v is predicted as %v", options, labels[i], got)
				}
			}
		}
	}
}

func TestAFewHeldOutRowsCanBeatAConstant(t *testing.T) {
	testenv.Slow(t)
	rows := segments(make([]float64, 101_000), slices.Repeat([]float64{30}, 30))
	for _, options := range []string{`"task": "classification"`, `"loss": "squared"`, `"loss": "absolute"`} {
		if m := boostRows(t, rows, options); warnsOfAConstant(m) {
			t.Errorf("with %s: %q", options, m.Report.Warnings)
		}
	}
}

func TestClassesGrowAlikeOnAnyThreads(t *testing.T) {
	rows := families[0].rows(rand.New(rand.NewPCG(0, 0)), 600)
	for i := range rows {
		rows[i].label = float64(i % 6)
	}
	for _, options := range []string{`"trees": 8`, `"trees": 8, "learning_rate": 1, "l2": 0, "max_leaves": 40, "subsample": 0.5`} {
		options += `, "task": "classification", "threads": `
		want := answers(boostRows(t, rows, options+"1"), rows)
		for _, threads := range []string{"2", "3", "12"} {
			if !slices.Equal(answers(boostRows(t, rows, options+threads), rows), want) {
				t.Errorf("%s%s gives other answers than one thread", options, threads)
			}
		}
	}
}

func TestALargeNodeIsCountedAlikeOnAnyThreads(t *testing.T) {
	rows := families[0].rows(rand.New(rand.NewPCG(0, 0)), 50_000)
	want := answers(boostRows(t, rows, `"trees": 3, "threads": 1`), rows)
	for _, threads := range []string{"2", "3"} {
		if !slices.Equal(answers(boostRows(t, rows, `"trees": 3, "threads": `+threads), rows), want) {
			t.Errorf("%s threads give other answers than one", threads)
		}
	}
}
