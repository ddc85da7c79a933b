package predict_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// noise has a number, a few categories and many, and a random label.
func noise(t testing.TB, rows int, options options.Options) *model.Model {
	random, records := rand.New(rand.NewPCG(0, 0)), [][]string{{"x", "few", "many", "y"}}
	for range rows {
		row := []string{fmt.Sprint(random.IntN(2000) - 1000), fmt.Sprint("a", random.IntN(9)), fmt.Sprint("b", random.IntN(70)), fmt.Sprint(random.IntN(3))}
		if i := random.IntN(30); i < 3 {
			row[i] = ""
		}
		records = append(records, row)
	}
	m, err := learn.Train(t.Context(), id3.Records(records), "y", options)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func randomRow(random *rand.Rand, row []float64) {
	row[0], row[1], row[2] = float64(random.IntN(4000)-2000)/2, float64(random.IntN(10)+schema.Unseen), float64(random.IntN(71)+schema.Unseen)
	if i := random.IntN(20); i < 3 {
		row[i] = math.NaN()
	}
}

// reach is the definition: take the branch whose condition holds, while there is one.
func reach(t model.Tree, node int, row []float64) *model.Node {
	for child := range t.Children(node) {
		if t[child].When.Holds(row[t[node].Feature]) {
			return reach(t, child, row)
		}
	}
	return &t[node]
}

func TestEveryWayOfScoringFollowsTheConditions(t *testing.T) {
	for _, options := range []options.Options{
		{Algorithm: "id3"}, {Algorithm: "id3", Split: "binary"}, {MaxDepth: new(0)}, {Algorithm: "forest", Trees: new(5)},
		{Algorithm: "id3", Cuts: map[string][]float64{"x": {-500, 0, 0.25, 0.75, 300}}},
	} {
		full := noise(t, 1500, options)
		stored, _ := full.Encode()
		decoded, err := predict.Decode(stored)
		if err != nil {
			t.Fatal(err)
		}
		const rows = 5000
		random, read, errEnd := rand.New(rand.NewPCG(1, 0)), 0, errors.New("end")
		stream, alone := predict.NewStream(decoded, func(row []float64, tag *[3]float64) error {
			if read++; read > rows {
				return errEnd
			}
			randomRow(random, row)
			copy(tag[:], row)
			return nil
		}), predict.Compile(full).NewVote()
		for i := range rows {
			streamed, row, err := stream.Next()
			if err != nil {
				t.Fatalf("row %d: %v", i, err)
			}
			alone.Predict(row[:])
			want := 0.0
			for _, tree := range full.Trees {
				want += reach(tree, 0, row[:]).Share(1) / float64(len(full.Trees))
			}
			if math.Abs(streamed.Share(1)-want) > 1e-12 || alone.Share(1) != streamed.Share(1) {
				t.Fatalf("%v has the share %v in a stream and %v alone; want %v", row, streamed.Share(1), alone.Share(1), want)
			}
			if i == 0 && read > 2 {
				t.Errorf("the first answer took %d rows", read)
			}
		}
		if _, _, err := stream.Next(); err != errEnd {
			t.Errorf("after the last row came %v", err)
		}
	}
}

func TestMasksFindTheLeavesThatTheConditionsDo(t *testing.T) {
	for _, options := range []options.Options{{MaxLeaves: new(2)}, {MaxLeaves: new(31)}, {MaxLeaves: new(64)}, {MaxLeaves: new(65)}, {Bins: new(2000)}} {
		options.Algorithm, options.Task, options.Trees, options.MinLeaf = "boost", schema.Regression, new(70), new(1.0)
		full, random, rows := noise(t, 1500, options), rand.New(rand.NewPCG(1, 0)), make([][3]float64, 2000)
		for i := range rows {
			randomRow(random, rows[i][:])
		}
		got, err := predict.Compile(full).Answers(t.Context(), 2, len(rows), func(i int, row []float64) { copy(row, rows[i][:]) })
		if err != nil {
			t.Fatal(err)
		}
		for i, row := range rows {
			for category := 1; category < len(row); category++ {
				if row[category] == schema.Unseen {
					row[category] = math.NaN()
				}
			}
			want := full.Kind.(model.Boosted).Start[0]
			for _, tree := range full.Trees {
				want += reach(tree, 0, row[:]).Value
			}
			if got[i] != want {
				t.Fatalf("%v scores %v; want %v", row, got[i], want)
			}
		}
	}
}

func BenchmarkForest(b *testing.B) {
	const rows = 1 << 14
	m, random := predict.Compile(noise(b, 100_000, options.Options{Algorithm: "forest", Trees: new(10)})), rand.New(rand.NewPCG(1, 0))
	b.Run("in batches", func(b *testing.B) {
		for b.Loop() {
			m.Answers(b.Context(), 1, rows, func(_ int, row []float64) { randomRow(random, row) })
		}
	})
	b.Run("plain", func(b *testing.B) {
		for vote, row := m.NewVote(), make([]float64, 3); b.Loop(); {
			for range rows {
				randomRow(random, row)
				vote.Predict(row)
			}
		}
	})
}
