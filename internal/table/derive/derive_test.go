package derive

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func TestPartsOfDates(t *testing.T) {
	for text, want := range map[string][Parts]int{
		"2024-12-31T23:59:59.999Z":  {Time: 1439, Weekday: 1, Day: 31, DayOfYear: 366, Month: 11, Year: 2024, MonthDay: 1231},
		"1969-07-20T20:17:40Z":      {Time: 1217, Weekday: 6, Day: 20, DayOfYear: 201, Month: 6, Year: 1969, MonthDay: 720},
		"2000-03-01T01:00:00+02:00": {Time: 1380, Weekday: 1, Day: 29, DayOfYear: 60, Month: 1, Year: 2000, MonthDay: 229},
	} {
		at, _ := time.Parse(time.RFC3339, text)
		if got := partsOf(float64(at.UnixMilli())); got != want {
			t.Errorf("%s has the parts %v; want %v", text, got, want)
		}
	}
}

// Stored models depend on these.
func TestWordsAndTerms(t *testing.T) {
	for text, want := range map[string]string{
		"it's 4k-tv, café":                             "it s 4k tv café",
		"新冰箱，2台":                                       "新 冰 新冰 箱 冰箱 2 台",
		"a " + strings.Repeat("x", 65) + " b":          "a b",
		"a" + strings.Repeat(" ", mostTextBytes) + "b": "a",
	} {
		if got := fmt.Sprintf("%s", slices.Collect(wordsOf([]byte(text)))); got != "["+want+"]" {
			t.Errorf("the words of %.20q are %s; want %s", text, got, want)
		}
	}
	var terms []string
	for term := range termsOf([]byte("oven 冰")) {
		terms = append(terms, string(term))
	}
	if got, want := strings.Join(terms, " "), "<oven> <ov ove ven en> <ove oven ven> <冰>"; got != want {
		t.Errorf("the terms are %s; want %s", got, want)
	}
}

// A trial is rows of 60 codes, which tell a numeric label if there is a signal.
type trial struct {
	column        schema.Feature
	codes, labels []float64
	isInTime      bool
}

func newTrial(seed uint64, signal float64) *trial {
	random, c := rand.New(rand.NewPCG(seed, 0)), &trial{column: schema.Feature{Kind: schema.Categorical}}
	for code := range 60 {
		c.column.Categories = append(c.column.Categories, value.Text(fmt.Sprint("item w", code, "x kind", code%3)))
	}
	for range 1200 {
		code := random.IntN(60)
		c.codes, c.labels = append(c.codes, float64(code)), append(c.labels, signal*float64(code%3)+random.NormFloat64())
	}
	return c
}

func numbers(list []float64) *spill.Numbers {
	n := new(spill.Numbers)
	for _, x := range list {
		n.Append(x)
	}
	return n
}

// labelsIn gives a row the fold of its place modulo 10.
func (c *trial) labelsIn(space *spill.Space) *Labels {
	l := &Labels{
		Label: &schema.Feature{}, Values: numbers(c.labels), Unit: 1, Scale: 1, Folds: new(spill.Numbers), FoldCount: MostFolds,
		IsInTime: c.isInTime, Space: space, NewColumn: func() *spill.Numbers { return new(spill.Numbers) },
	}
	for row := range c.labels {
		l.Folds.Append(float64(row % MostFolds))
	}
	l.FindTargets(nil)
	return l
}

// fit gives the first statistic and the first score of each row, if there are any.
func (c *trial) fit(t *testing.T) (s *Statistics, words Words, columns [][]float64) {
	space := spill.NewSpace(budget.MachineLimits())
	defer space.Close()
	l := c.labelsIn(space)
	s, means, err1 := FitStatistics(t.Context(), l, Codes{}, &c.column, numbers(c.codes))
	_, scores, err2 := FitScores(t.Context(), l, &c.column, numbers(c.codes))
	words, err3 := FitWords(t.Context(), l, &c.column, numbers(c.codes), 2)
	if err := errors.Join(err1, err2, err3); err != nil {
		t.Fatal(err)
	}
	for _, column := range slices.Concat(means[:min(1, len(means))], scores) {
		var all []float64
		for _, chunk := range column.All() {
			all = append(all, chunk...)
		}
		columns = append(columns, all)
	}
	return s, words, columns
}

func TestARowDoesNotSeeItsOwnLabelOrALaterOne(t *testing.T) {
	for _, isInTime := range []bool{false, true} {
		c := newTrial(0, 2)
		c.isInTime = isInTime
		const changed, earlier, later = 4, 0, 8
		c.codes[earlier], c.codes[later] = c.codes[changed], c.codes[changed]
		_, _, before := c.fit(t)
		c.labels[changed] += 20
		_, _, after := c.fit(t)
		if len(before) != 2 || len(after) != 2 {
			t.Fatal("the statistic or the score was dropped")
		}
		for i := range before {
			// The overall mean and the smoothing move a little for all.
			moves := func(row int) bool { return math.Abs(after[i][row]-before[i][row]) > 0.1 }
			if moves(changed) || !moves(later) || moves(earlier) == isInTime {
				t.Errorf("column %d, in time %v: the row itself, an earlier and a later one move: %v, %v, %v", i, isInTime, moves(changed), moves(earlier), moves(later))
			}
		}
	}
}

func TestStatisticsAndWordsFindTheSignal(t *testing.T) {
	c := newTrial(1, 5)
	s, words, _ := c.fit(t)
	row, overall := make([]float64, 2), info.Total(c.labels)/float64(len(c.labels))
	for code := range 60 {
		count := len(c.codes) - len(slices.DeleteFunc(slices.Clone(c.codes), func(x float64) bool { return x == float64(code) }))
		s.Apply(float64(code), nil, row)
		if math.Abs(row[0]-5*float64(code%3)) > 1.2 || row[1] != float64(count) {
			t.Errorf("code %d of %d rows has the mean and count %v", code, count, row)
		}
	}
	if s.Apply(schema.Unseen, nil, row); math.Abs(row[0]-overall) > 1e-9 || row[1] != 0 {
		t.Errorf("a new code has %v; want the mean %v and no count", row, overall)
	}
	if len(words.List) != 2 || !strings.HasPrefix(words.List[0], "kind") || !strings.HasPrefix(words.List[1], "kind") {
		t.Errorf("the words are %v", words.List)
	}
}

func TestNoiseGivesNothing(t *testing.T) {
	lucky := 0
	for seed := range uint64(40) {
		_, words, columns := newTrial(seed, 0).fit(t)
		if columns != nil {
			t.Errorf("seed %d: a statistic or score was kept", seed)
		}
		lucky += len(words.List)
	}
	if lucky > 20 {
		t.Errorf("40 tables of noise gave %d words", lucky)
	}
}

func TestARareClassGivesFewLuckyWords(t *testing.T) {
	lucky := 0
	for seed := range uint64(10) {
		random, c := rand.New(rand.NewPCG(seed, 1)), &trial{column: schema.Feature{Kind: schema.Categorical}}
		for row := range 1000 {
			text := ""
			for range 10 {
				text += fmt.Sprintf("w%dx ", random.IntN(1500))
			}
			c.column.Categories = append(c.column.Categories, value.Text(text))
			c.codes, c.labels = append(c.codes, float64(row)), append(c.labels, value.Bool(random.Float64() < 0.03).Float())
		}
		_, words, _ := c.fit(t)
		lucky += len(words.List)
	}
	if lucky > 3 {
		t.Errorf("10 tables of noise gave %d words", lucky)
	}
}

func TestADateWithAnotherPart(t *testing.T) {
	from := float64(time.Date(2024, 2, 29, 10, 0, 0, 0, time.UTC).UnixMilli())
	for _, c := range []struct {
		part Part
		x    int
		want string
	}{{Day, 3, "2024-02-03"}, {Day, 31, "2024-01-31"}, {DayOfYear, 366, "2024-12-31"}, {Month, 10, "2024-11-29"}, {Year, 2023, "2023-02-28"}} {
		if got := time.UnixMilli(int64(withPart(from, c.part, c.x))).UTC().Format(time.DateTime); got != c.want+" 10:00:00" {
			t.Errorf("with the %s %d it is %s; want %s", c.part, c.x, got, c.want)
		}
	}
}

func TestATrainingRowsCountIsScaledUpToAllFolds(t *testing.T) {
	// Each code has two rows in each of the ten folds. A row sees 18 of the 20.
	c := newTrial(0, 0)
	for row := range c.codes {
		c.codes[row], c.labels[row] = float64(row/20), float64(row/20%3)
	}
	space := spill.NewSpace(budget.MachineLimits())
	defer space.Close()
	s, columns, err := FitStatistics(t.Context(), c.labelsIn(space), Codes{}, &c.column, numbers(c.codes))
	if err != nil || len(s.List) != 2 {
		t.Fatal(err, s)
	}
	if count := s.List[1]; columns[1].At(0) != 20 || count.Values[0] != 20 || count.Unknown != 0 {
		t.Errorf("a training row's count is %v, a later row's %v, and a new code's %v", columns[1].At(0), count.Values[0], count.Unknown)
	}
	// The codes explain all, so the smoothing is the least: one row of the overall mean, which is 1.
	if mean := s.List[0]; math.Abs(mean.Values[2]-(20*2+1)/21.0) > 1e-9 || math.Abs(mean.Unknown-1) > 1e-9 {
		t.Errorf("the mean of the label 2 is %v, and that of a new code %v", mean.Values[2], mean.Unknown)
	}
}

func TestCaseIsFoldedInEachAlphabet(t *testing.T) {
	for letters, want := range map[Case]string{AToZ: "ÖlЧΟΔΟΣςİı", AnyAlphabet: "ölчοδοσσİı", Turkish: "ölчοδοσσii"} {
		if got := letters.textOf(new(value.Text("ÖLЧΟΔΟΣςİı")), nil); string(got) != want {
			t.Errorf("case %d gives %s; want %s", letters, got, want)
		}
	}
}
