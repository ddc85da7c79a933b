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
)

// madeTable has a label y, which is the first column.
func madeTable(columns string, rows int, row func(i int) []id3.Value) *rowSource {
	s := &rowSource{columns: strings.Fields(columns)}
	for i := range rows {
		s.rows = append(s.rows, row(i))
	}
	return s
}

func optionsOf(t *testing.T, text string) (options id3.Options) {
	t.Helper()
	if err := options.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return options
}

func whole(n int) id3.Value { return id3.Int(int64(n)) }

func crossValidated(t *testing.T, s *rowSource, options string) float64 {
	t.Helper()
	cv, err := id3.CrossValidate(t.Context(), new(*s), "y", 5, optionsOf(t, options))
	if err != nil {
		t.Fatal(err)
	}
	return cv.Mean
}

func summaryOf(t *testing.T, s *rowSource, options string) model.Summary {
	t.Helper()
	m, _ := train(t, new(*s), "y", optionsOf(t, options))
	return m.Summary()
}

// copied has each row of a table that many times.
func copied(s *rowSource, times func(row []id3.Value) int) *rowSource {
	copies := &rowSource{columns: s.columns}
	for _, row := range s.rows {
		copies.rows = append(copies.rows, slices.Repeat([][]id3.Value{row}, times(row))...)
	}
	return copies
}

// The labels are coin flips, so any score well above a half is flattery.
func TestCopiesNeverRaiseAScore(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const rows, chance = 600, 0.58 // nearly four standard errors above a half
	for seed := range testenv.Seeds(3) {
		random := rand.New(rand.NewPCG(seed, 31))
		category := func(values int) id3.Value { return id3.Text(fmt.Sprint("k", random.IntN(values))) }
		measured := madeTable("y a b c", rows, func(int) []id3.Value {
			return []id3.Value{whole(random.IntN(2)), id3.Float(random.Float64()), whole(random.IntN(5000)), category(4)}
		})
		keyed := madeTable("y ticket a b", rows, func(i int) []id3.Value {
			return []id3.Value{whole(random.IntN(2)), id3.Text(fmt.Sprint("T", i)), id3.Float(random.Float64()), id3.Float(random.Float64())}
		})
		categories := func(values int) *rowSource {
			return madeTable("y a b c d", rows, func(int) []id3.Value {
				return []id3.Value{whole(random.IntN(2)), category(values), category(values), category(values), category(values)}
			})
		}
		always := func(n int) func([]id3.Value) int { return func([]id3.Value) int { return n } }
		for name, s := range map[string]*rowSource{
			"twice":                    copied(measured, always(2)),
			"five times":               copied(measured, always(5)),
			"a third of it twice":      copied(measured, func([]id3.Value) int { return 1 + random.IntN(3)/2 }),
			"drawn with replacement":   copied(measured, func([]id3.Value) int { return 1 + int(2*random.ExpFloat64()) }),
			"twice with its key":       copied(keyed, always(2)),
			"fine categories twice":    copied(categories(12), always(2)),
			"coarse categories thrice": copied(categories(5), always(3)),
		} {
			const forest = `{"algorithm": "forest", "trees": 15}`
			scores := []float64{crossValidated(t, s, forest), summaryOf(t, s, forest).OOBScore.Float()}
			if seed == 0 {
				scores = append(scores, summaryOf(t, s, `{"algorithm": "boost"}`).ValidationScore.Float(), crossValidated(t, s, `{"algorithm": "id3"}`))
			}
			if slices.Max(scores) > chance {
				t.Errorf("seed %d, %s: the scores are %.3f", seed, name, scores)
			}
		}
	}
}

// The labels follow from the features, so rows that were wrongly kept together would cost accuracy.
func TestRowsThatAreEqualByChanceStayApart(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(0, 32))
	flips := random.Perm(1000)
	for name, row := range map[string]func(i int) []id3.Value{
		"three small categories": func(int) []id3.Value {
			a, b, c := random.IntN(5), random.IntN(5), random.IntN(5)
			return []id3.Value{whole(flips[25*a+5*b+c] % 2), id3.Text(fmt.Sprint("a", a)), id3.Text(fmt.Sprint("b", b)), id3.Text(fmt.Sprint("c", c))}
		},
		"a code and what it determines": func(int) []id3.Value {
			code := random.IntN(150)
			return []id3.Value{whole(flips[code] % 2), id3.Text(fmt.Sprint("p", code)), id3.Float(float64(flips[code+200]) / 7), whole(code % 7)}
		},
		"a designed table": func(i int) []id3.Value {
			return []id3.Value{whole(flips[i%90] % 2), id3.Text(fmt.Sprint("a", i%9)), id3.Text(fmt.Sprint("b", i%10)), whole(0)}
		},
	} {
		if score := crossValidated(t, madeTable("y a b c", 3000, row), `{"algorithm": "forest", "trees": 15}`); score < 0.97 {
			t.Errorf("%s: the score is %.3f", name, score)
		}
	}
}

func TestTheRowsOfOneSubjectStayTogether(t *testing.T) {
	t.Parallel()
	for seed, name := range []string{"patient", "who", "subject_id", "tag"} {
		random := rand.New(rand.NewPCG(uint64(seed), 33))
		const patients, visits = 400, 4
		var label, height, weight float64
		s := madeTable("y "+name+" height weight pulse", patients*visits, func(i int) []id3.Value {
			if i%visits == 0 {
				label, height, weight = float64(random.IntN(2)), 170+9*random.NormFloat64(), 75+14*random.NormFloat64()
			}
			key := id3.Text(fmt.Sprint("P", i/visits))
			if seed >= 2 {
				key = whole(1000 + i/visits)
			}
			return []id3.Value{id3.Float(label), key, id3.Float(height), id3.Float(weight + random.NormFloat64()), whole(60 + random.IntN(30))}
		})
		const forest = `"algorithm": "forest", "trees": 15`
		if score := crossValidated(t, s, "{"+forest+"}"); score > 0.6 {
			t.Errorf("by %s, the score is %.3f", name, score)
		}
		if score := crossValidated(t, s, "{"+forest+`, "group": false}`); score < 0.8 {
			t.Errorf("by %s without a group, the score is only %.3f", name, score)
		}
		if summary := summaryOf(t, s, "{}"); slices.Contains(summary.Features, name) || !strings.Contains(fmt.Sprint(summary.Warnings), name) {
			t.Errorf("by %s, the features are %v, and the warnings %v", name, summary.Features, summary.Warnings)
		}
	}
}

// rareClass has a class of about a twentieth, whose rate follows the features by that much.
func rareClass(random *rand.Rand, rows int, effect float64, weight func(isRare bool) float64) *rowSource {
	return madeTable("y a b c k w", rows, func(int) []id3.Value {
		a, b, c, k := random.Float64(), random.Float64(), random.IntN(50), random.IntN(60)
		isRare := random.Float64() < 0.05+effect*(when(a > 0.6, 0.07, -0.035)+when(b > 0.7, 0.05, 0)+when(c > 40, 0.04, 0))
		return []id3.Value{id3.Float(when(isRare, 1, 0)), id3.Float(a), id3.Float(b), whole(c), id3.Text(fmt.Sprint("k", k)), id3.Float(weight(isRare))}
	})
}

func TestALimitOnLeavesNeverGivesAWorseTreeThanASmallerLimit(t *testing.T) {
	t.Parallel()
	for seed := range testenv.Seeds(4) {
		s := rareClass(rand.New(rand.NewPCG(seed, 34)), 20_000, 1.4, func(bool) float64 { return 1 })
		limited := func(leaves int) (*model.Model, float64) {
			m, _ := train(t, new(*s), "y", id3.Options{MaxLeaves: &leaves})
			bits := 0.0 // that the leaves need to name each row's class
			for _, n := range m.Trees[0] {
				for i := 0; n.IsLeaf() && i < len(n.Counts); i++ {
					bits -= n.Counts[i].Support * math.Log2(n.Counts[i].Support/n.Support)
				}
			}
			return m, bits
		}
		largest, _ := limited(1000)
		most, before := largest.Trees[0].Leaves(), math.Inf(1)
		if most < 4 {
			t.Fatalf("seed %d: the whole tree has only %d leaves", seed, most)
		}
		for leaves := 1; leaves <= most; leaves++ {
			m, bits := limited(leaves)
			if got := m.Trees[0].Leaves(); got != leaves || bits > before {
				t.Errorf("seed %d: the limit %d gives %d leaves and %.0f bits, after %.0f", seed, leaves, got, bits, before)
			}
			before = bits
		}
	}
}

func TestNoiseGetsOneLeafUnderAnyWeights(t *testing.T) {
	t.Parallel()
	for seed := range testenv.Seeds(6) {
		random := rand.New(rand.NewPCG(seed, 35))
		one := func(bool) float64 { return 1 }
		for name, c := range map[string]struct {
			options string
			weight  func(isRare bool) float64
		}{
			"balanced classes":    {`"class_weight": "balanced"`, one},
			"with a limit":        {`"class_weight": "balanced", "max_leaves": 6`, one},
			"a class times 1000":  {`"class_weight": {"1": 1000}`, one},
			"the common class":    {`"class_weight": {"0": 50}`, one},
			"rows by their class": {`"weight": "w"`, func(isRare bool) float64 { return when(isRare, 10, 0.526) }},
			"whole numbers":       {`"weight": "w"`, func(isRare bool) float64 { return when(isRare, 19, 1) }},
			"a survey's":          {`"weight": "w"`, func(bool) float64 { return float64(500 + random.IntN(2500)) }},
			"with a long tail":    {`"weight": "w"`, func(bool) float64 { return math.Exp(random.NormFloat64()) }},
		} {
			s := rareClass(random, 2000<<(seed%3), 0, c.weight)
			if leaves := summaryOf(t, s, "{"+c.options+"}").Leaves; leaves > 1 {
				t.Errorf("seed %d, %s: %d leaves", seed, name, leaves)
			}
		}
	}
}

func TestClassWeightsStillMoveTheAnswer(t *testing.T) {
	s := rareClass(rand.New(rand.NewPCG(0, 36)), 4000, 1, func(bool) float64 { return 1 })
	m, err := id3.Train(t.Context(), s, "y", id3.Options{BalanceClasses: true})
	if err != nil {
		t.Fatal(err)
	}
	for a, want := range map[float64]float64{0.1: 0, 0.9: 1} {
		row := map[string]id3.Value{"a": id3.Float(a), "b": id3.Float(0.1), "c": whole(3), "k": id3.Text("k1")}
		if got, err := m.Predict(row); err != nil || got.Float() != want {
			t.Errorf("at a = %v the class is %v, %v", a, got, err)
		}
	}
}
