package predict_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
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
		alone := predict.Compile(full).NewVote()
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
			alone.Predict(row[:])
			if got[i] != want || alone.Encoded() != want {
				t.Fatalf("%v scores %v in a batch and %v alone; want %v", row, got[i], alone.Encoded(), want)
			}
		}
	}
}

func TestASweepGivesTheAnswersOfEachSetting(t *testing.T) {
	for _, leaves := range []int{2, 31, 64, 65} {
		m := predict.Compile(noise(t, 1500, options.Options{Algorithm: "boost", Trees: new(9), MinLeaf: new(1.0), MaxLeaves: &leaves}))
		for _, varied := range [][]int{{0}, {1}, {0, 2}} {
			random, width := rand.New(rand.NewPCG(1, 0)), len(m.Features)
			draw := func(rows int) []float64 {
				values := make([]float64, rows*width)
				for row := range slices.Chunk(values, width) {
					randomRow(random, row)
				}
				return values
			}
			settings, rows, alone, visits := slices.Collect(slices.Chunk(draw(20), width)), draw(150), m.NewVote(), 0
			m.NewSweep(varied, settings).Vote(slices.Clone(rows), func(i, setting int, vote *predict.Vote) {
				row := slices.Clone(rows[i*width:][:width])
				for _, feature := range varied {
					row[feature] = settings[setting][feature]
				}
				alone.Predict(row)
				if visits++; math.Abs(vote.Share(1)-alone.Share(1)) > 1e-12 {
					t.Fatalf("%v has the share %v; want %v", row, vote.Share(1), alone.Share(1))
				}
			})
			if visits != 20*150 {
				t.Errorf("got %d answers", visits)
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
