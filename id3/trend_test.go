package id3_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// A series gives the true level of each day since the start of 2021.
type series func(day float64) float64

func dateOf(day int) id3.Value {
	return id3.Text(time.Date(2021, time.January, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
}

// errorAhead trains on some days, and gives the root mean squared error of the year that follows, and of its first month.
func (level series) errorAhead(t *testing.T, days int, noise float64, options string) (year, month float64) {
	random := rand.New(rand.NewPCG(uint64(days), 37))
	s := madeTable("y day", days, func(day int) []id3.Value {
		return []id3.Value{id3.Float(level(float64(day)) + 0.5 + noise*random.NormFloat64()), dateOf(day)}
	})
	m, err := id3.Train(t.Context(), s, "y", optionsOf(t, options))
	if err != nil {
		t.Fatal(err)
	}
	for ahead := range 365 {
		got, err := m.Predict(map[string]id3.Value{"day": dateOf(days + ahead)})
		if err != nil {
			t.Fatal(err)
		}
		miss := got.Float() - level(float64(days+ahead))
		if year += miss * miss / 365; ahead < 30 {
			month += miss * miss / 30
		}
	}
	return math.Sqrt(year), math.Sqrt(month)
}

var seriesLearners = []string{`"algorithm": "auto"`, `"algorithm": "forest", "trees": 20`, `"algorithm": "boost"`}

func TestPartsOfADateNeverAbsorbATrend(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, level := range map[string]series{
		"rising":    func(day float64) float64 { return day },
		"falling":   func(day float64) float64 { return 2000 * math.Exp(-day/900) },
		"a step":    func(day float64) float64 { return when(day > 200, 900, 500) },
		"with week": func(day float64) float64 { return day + when(int(day)%7 > 4, 200, 0) },
	} {
		for _, days := range []int{270, 365, 1095} {
			for _, learner := range seriesLearners {
				if learner != seriesLearners[0] && !testenv.InSample(fmt.Sprint(name, days, learner), 10) {
					continue
				}
				plainYear, plainMonth := level.errorAhead(t, days, 10, "{"+learner+`, "derive": false}`)
				year, month := level.errorAhead(t, days, 10, "{"+learner+"}")
				const noise = 15
				if year > 1.05*plainYear+noise || month > 1.05*plainMonth+noise {
					t.Errorf("%s, %d days, %s: off by %.0f and %.0f, and with the date alone by %.0f and %.0f", name, days, learner, year, month, plainYear, plainMonth)
				}
				if inTime, _ := level.errorAhead(t, days, 10, "{"+learner+`, "time": "day"}`); inTime > 1.15*plainYear+noise {
					t.Errorf("%s, %d days, %s, in time: off by %.0f, and with the date alone by %.0f", name, days, learner, inTime, plainYear)
				}
			}
		}
	}
}

func TestTrueSeasonsAreStillLearnt(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	summers := func(day float64) float64 { return 300 * math.Sin(2*math.Pi*day/365.25) }
	for name, level := range map[string]series{
		"summers":        summers,
		"slowly growing": func(day float64) float64 { return summers(day) + day/10 },
		"pay days":       func(day float64) float64 { return when(strings.HasSuffix(dateOf(int(day)).String(), "25"), 1200, 0) },
	} {
		for _, learner := range seriesLearners {
			for _, inTime := range []string{"", `, "time": "day"`} {
				if learner != seriesLearners[0] && !testenv.InSample(name+learner+inTime, 10) {
					continue
				}
				if year, _ := level.errorAhead(t, 1095, 10, "{"+learner+inTime+"}"); year > 150 { // of a spread of 212
					t.Errorf("%s, %s%s: off by %.0f", name, learner, inTime, year)
				}
			}
		}
	}
}
