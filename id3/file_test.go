package id3_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/scratch"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// widen adds a trial's kinds of awkward column to its source.
func widen(source id3.Source) id3.Source {
	s := source.(*rowSource)
	s.columns = append(s.columns, "day", "name", "user_id")
	for i, row := range s.rows {
		day := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(i*i%9973+500*int(row[0].Float())) * time.Hour)
		if i%50 == 7 {
			row[1] = id3.Int(0)
		}
		s.rows[i] = append(row, id3.Text(day.Format(time.DateTime)), id3.Text(fmt.Sprint("name ", i)), id3.Int(int64(i*7919%len(s.rows))))
	}
	return s
}

func TestSameBytesFromAFile(t *testing.T) {
	boost := func(o id3.Options) id3.Options { o.Algorithm, o.MaxLeaves = "boost", new(5); return o }
	for i, c := range []struct {
		task    string
		rows    int
		options id3.Options
	}{
		{"classification", 60_000, id3.Options{}},
		{"classification", 60_000, id3.Options{Algorithm: "c45", MaxDepth: new(4), Weight: "weight", BalanceClasses: true}},
		{"classification", 60_000, id3.Options{Algorithm: "cart", MaxLeaves: new(20), Weight: "weight"}},
		{"regression", 110_000, id3.Options{MaxDepth: new(5), Monotone: map[string]int{"day": 1}}},
		{"regression", 60_000, id3.Options{MaxDepth: new(5), Weight: "weight", Bins: new(300)}},
		{"classification", 60_000, id3.Options{Algorithm: "forest", Trees: new(3), MaxDepth: new(4)}},
		{"regression", 60_000, id3.Options{Algorithm: "forest", Trees: new(3), MaxDepth: new(4), Weight: "weight"}},
		{"classification", 110_000, boost(id3.Options{Trees: new(3), LearningRate: new(0.5)})},
		{"classification", 110_000, boost(id3.Options{LearningRate: new(1.0), Weight: "weight"})},
		{"classification", 60_000, boost(id3.Options{Trees: new(3), Bins: new(300)})},
		{"regression", 60_000, boost(id3.Options{Trees: new(3), Loss: "quantile", Quantile: new(0.8), Weight: "weight"})},
		{"regression", 60_000, boost(id3.Options{LearningRate: new(1.0), Loss: "poisson"})},
		{"regression", 90_000, boost(id3.Options{LearningRate: new(1.0), Loss: "absolute", Features: []string{"x1"}, Bins: new(4)})},
		{"regression", 60_000, boost(id3.Options{LearningRate: new(1.0), Time: "day"})},
		{"classification", 60_000, boost(id3.Options{Trees: new(6), LearningRate: new(1.0), Subsample: new(0.001), MinLeaf: new(1.0)})},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			if i%3 > 0 {
				testenv.Slow(t)
			}
			if i != 0 && i != 7 {
				testenv.Full(t)
			}
			random := rand.New(rand.NewPCG(uint64(i), 6))
			table := &trial{reference: reference{regression: c.task == "regression"}}
			table.fill(random, c.rows)
			for i := range table.rows {
				if table.rows[i].weight = 0.1 + random.Float64(); table.regression {
					table.rows[i].y += random.Float64()
				}
			}
			rows := widen(table.source(random)).(*rowSource)
			o := c.options
			if o.Task = c.task; o.Bins == nil {
				o.Bins = new(32)
			}
			_, fromMemory := train(t, new(*rows), "y", o)

			o.MaxMemoryMB = 8
			if _, fromFile := train(t, new(*rows), "y", o); !bytes.Equal(fromMemory, fromFile) {
				t.Error("the file gives other bytes")
			}
			// Without a place for it, the same call shows that it used the file.
			testenv.WithoutTemporaryFolder(t)
			if _, err := id3.Train(t.Context(), new(*rows), "y", o); err == nil || !strings.Contains(err.Error(), "set "+scratch.FolderVariable+" ") {
				t.Errorf("without a temporary folder: %v", err)
			}
		})
	}
}
