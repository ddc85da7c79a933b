package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
)

// pageOf trains on some rows of y, x and a weight, and reports on others.
func pageOf(t *testing.T, task string, training, judged [][]float64) page {
	source := func(rows [][]float64) stream.Source {
		return tabletest.Numbers("y x w", len(rows), func(i int) []float64 { return rows[i] })
	}
	m := tabletest.Must(learn.Train(t.Context(), source(training), "y", options.Options{Algorithm: options.ID3, Task: task, Weight: "w"}))
	r := &Request{Model: m, Compact: predict.Compile(m), Folds: new(0), Read: func(read func(stream.Source) error) error { return read(source(judged)) }}
	return tabletest.Must(tabletest.Must(judge(t.Context(), r)).page(t.Context()))
}

func TestTheMatrixHasARowForEachActualClass(t *testing.T) {
	p := pageOf(t, schema.Classification, [][]float64{{0, 0, 1}, {1, 1, 1}}, [][]float64{{0, 0, 5}, {0, 1, 3}, {1, 0, 2}, {1, 1, 7}})
	var got []string
	for _, row := range p.Classes.Rows {
		got = append(got, row.Cells[0].Count, row.Cells[1].Count)
	}
	if !slices.Equal(got, strings.Fields("5 3 2 7")) {
		t.Errorf("got %v", got)
	}
}

func TestGuessingIsJudgedWithTheWeights(t *testing.T) {
	// The weighted mean is 17, and the squared errors about it are 25, three times, and 225.
	const want = "best single guess for these rows, 17, is 8.66,"
	if got := pageOf(t, schema.Regression, [][]float64{{0, 0, 3}, {8, 1, 1}}, [][]float64{{12, 0, 3}, {32, 1, 1}}).Opening.Verdict; !strings.Contains(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAScoreIsNotRoundedToPerfect(t *testing.T) {
	for score, want := range map[float64]string{1: "1", 0.99996: "0.99996", 0.9994: "0.999", 0.5: "0.500", -245.3: "-245.3", -1e9: "-1,000,000,000"} {
		if got := upToOne(score); got != want {
			t.Errorf("%v is shown as %s; want %s", score, got, want)
		}
	}
}

func TestADearerMissLowersTheCutoff(t *testing.T) {
	cutoffs := []cutoff{{Chance: "low", Caught: 10, Alarms: 30}, {Chance: "high", Caught: 6, Alarms: 2, Missed: 4}}
	var got []string
	for _, c := range choices(cutoffs, metrics.Counts{Positive: 10, Negative: 30}) {
		got = append(got, c.Chance)
	}
	if !slices.Equal(got, strings.Fields("high high high low low")) { // 4 misses outweigh 28 alarms from a cost of 7
		t.Errorf("at the costs 1, 2, 5, 10 and 20: %v", got)
	}
}
