// Package exporttest gives the tests of the exports a model of each kind, some new rows, and what prediction answers for them.
package exporttest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Columns are those of each row.
var Columns = []string{"x", "kind", "at", "code"}

// A Case is a model, and its answer for each of the Rows.
type Case struct {
	*model.Model
	Rows        [][]value.Value
	Predictions []value.Value
	LastShares  []float64 // of the last class; nil for a number
}

// draw gives a row, and a score that all its columns explain. A new row may have new categories, and lie on a threshold.
func draw(random *rand.Rand, isNew bool) (row []value.Value, score float64) {
	x, kind, code := float64(random.IntN(10)), random.IntN(4), random.IntN(30)
	if isNew {
		x, kind, code = float64(random.IntN(20))/2, random.IntN(5), random.IntN(32)
	}
	at := time.Date(1998, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(random.IntN(5*365*24)) * time.Hour)
	row = []value.Value{value.Float(x), value.Text(fmt.Sprint("k'", kind)), value.Text(at.Format(time.DateTime)), value.Text(fmt.Sprint("c", code))}
	score = x/4 + float64(kind%2+code%3+int(at.Weekday())/4+at.Hour()/12+at.Day()/16+int(at.Month())%2)
	for i := range row {
		if random.IntN(15) == 0 {
			row[i], score = value.Value{}, score+float64(i%2)
		}
	}
	return row, score
}

// Each runs a test for each case.
func Each(t *testing.T, test func(*testing.T, Case)) {
	number := func(score float64) value.Value { return value.Float(score + 0.5) }
	two := func(score float64) value.Value { return value.Text(fmt.Sprint(score > 5)) }
	three := func(score float64) value.Value { return value.Int(int64(max(1, min(3, score/2)))) }
	for name, c := range map[string]struct {
		label   func(float64) value.Value
		options options.Options
	}{
		"tree":       {number, options.Options{}},
		"multiway":   {three, options.Options{Algorithm: options.ID3, MaxDepth: new(3)}},
		"missing":    {two, options.Options{Algorithm: options.CART, MaxLeaves: new(12), Missing: []string{"3", "k'2"}}},
		"forest":     {three, options.Options{Algorithm: options.Forest, Trees: new(5), MaxDepth: new(4), ClassWeight: map[string]float64{"1": 3}}},
		"means":      {number, options.Options{Algorithm: options.Forest, Trees: new(3), MaxDepth: new(4)}},
		"odds":       {two, options.Options{Algorithm: options.Boost, Trees: new(6), MaxLeaves: new(8), ClassWeight: map[string]float64{"true": 2}}},
		"softmax":    {three, options.Options{Algorithm: options.Boost, Trees: new(3), MaxLeaves: new(8)}},
		"logarithms": {number, options.Options{Algorithm: options.Boost, Trees: new(12), Loss: options.Poisson}},
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			source := tabletest.Source(strings.Join(Columns, " ")+" y", 1500, func(int) []value.Value {
				row, score := draw(random, false)
				return append(row, c.label(score))
			})
			test(t, predictNew(t, tabletest.Must(learn.Train(t.Context(), source, "y", c.options)), random))
		})
	}
}

func predictNew(t *testing.T, m *model.Model, random *rand.Rand) Case {
	c, compact := Case{Model: m}, predict.Compile(m)
	binding, vote := tabletest.Must(compact.Bind(stream.NewNames("the row", Columns))), compact.NewVote()
	for range 300 {
		row, _ := draw(random, true)
		var cells []value.Value
		for _, column := range binding.Columns {
			cells = append(cells, row[column])
		}
		encoded := make([]float64, len(m.Features))
		if err := binding.Encode(cells, encoded); err != nil {
			t.Fatal(err)
		}
		vote.Predict(encoded)
		if c.Rows, c.Predictions = append(c.Rows, row), append(c.Predictions, vote.Value()); !m.IsRegression() {
			c.LastShares = append(c.LastShares, vote.Share(len(m.Label.Categories)-1))
		}
	}
	return c
}
