package id3_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// rawTable has a timestamp, two kinds of code and a title, which all tell of its labels.
func rawTable(rows int) *rowSource {
	random := rand.New(rand.NewPCG(uint64(rows), 1))
	s := &rowSource{columns: strings.Fields("at postcode shop title customer class amount")}
	for range rows {
		at := time.Unix(1_700_000_000+random.Int64N(50_000_000), 0).UTC()
		postcode, shop, word := random.IntN(400), random.IntN(90), random.IntN(40)
		score := float64(at.Hour()/12+int(at.Weekday())%2+postcode%3+shop*7%11/4+word%3) + random.NormFloat64()
		s.rows = append(s.rows, []id3.Value{
			id3.Text(at.Format(time.DateTime)), id3.Text(fmt.Sprint("p", postcode)), id3.Int(int64(shop)),
			id3.Text(fmt.Sprint("Item w", word, "x of lot ", random.IntN(500))), id3.Int(random.Int64N(300)),
			id3.Text(fmt.Sprint("c", max(0, min(2, int(score/2.5))))), id3.Float(score),
		})
	}
	return s
}

func TestDerivingGivesTheSameBytesInAnyRowOrderAndOnAnyThreads(t *testing.T) {
	table := rawTable(3000)
	for _, label := range []string{"class", "amount"} {
		for text, kinds := range map[string]string{
			`"max_depth": 5`: "weekday( contains", `"algorithm": "forest", "trees": 3, "group": "customer"`: "time( count(postcode) count(shop) words(",
			`"algorithm": "boost", "learning_rate": 0.5`: "time( (postcode words(", `"algorithm": "boost", "learning_rate": 0.5, "time": "at"`: "time( (postcode",
		} {
			var o id3.Options
			if err := o.UnmarshalJSON([]byte(`{"text": ["title"], "threads": 1, ` + text + "}")); err != nil {
				t.Fatal(err)
			}
			o.Exclude = slices.DeleteFunc([]string{"class", "amount"}, func(name string) bool { return name == label })
			m, want := train(t, new(*table), label, o)
			for kind := range strings.FieldsSeq(kinds) {
				if !strings.Contains(fmt.Sprint(m.Features), kind) {
					t.Errorf("%s, %s: no feature is like %s", label, text, kind)
				}
			}
			shuffled := &rowSource{columns: table.columns, rows: slices.Clone(table.rows)}
			rand.New(rand.NewPCG(0, 0)).Shuffle(len(table.rows), func(a, b int) { shuffled.rows[a], shuffled.rows[b] = shuffled.rows[b], shuffled.rows[a] })
			o.Threads = 3
			if _, got := train(t, shuffled, label, o); !bytes.Equal(got, want) {
				t.Errorf("%s, %s: the bytes differ", label, text)
			}
		}
	}
}

func TestStatisticsAreTheSameFromAFile(t *testing.T) {
	testenv.Full(t)
	testenv.Slow(t)
	table := rawTable(60_000)
	o := id3.Options{Algorithm: "boost", LearningRate: new(1.0), MaxLeaves: new(6), Features: []string{"at", "postcode", "shop"}}
	m, fromMemory := train(t, new(*table), "class", o)
	if !strings.Contains(fmt.Sprint(m.Features), "share(postcode") {
		t.Fatal("there are no statistics to compare")
	}
	o.MaxMemoryMB = 10
	if _, fromFile := train(t, new(*table), "class", o); !bytes.Equal(fromMemory, fromFile) {
		t.Error("the file gives other bytes")
	}
	testenv.WithoutTemporaryFolder(t)
	if _, err := id3.Train(t.Context(), new(*table), "class", o); err == nil {
		t.Error("it needed no temporary file")
	}
}
