package id3_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

func readRecords(t *testing.T, name string, comma rune) [][]string {
	text, err := os.ReadFile(testenv.Data(t, name))
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = comma
	records, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func searchSet(t *testing.T, set string, options id3.Options) model.Summary {
	options.Algorithm, options.Task, options.Exclude = "optimal", "classification", []string{"fold"}
	m, _ := train(t, id3.Records(readRecords(t, "suite/"+set+".csv", ',')), "label", options)
	return m.Summary()
}

// The file has a set, a depth, the fewest errors, and the seconds that ConTree took to prove them.
func TestSearchProvesConTreesQuickOptima(t *testing.T) {
	for _, line := range readRecords(t, "optimal.tsv", '\t')[1:] {
		var depth int
		var errors, seconds float64
		if _, err := fmt.Sscan(strings.Join(line[1:], " "), &depth, &errors, &seconds); err != nil {
			t.Fatal(err)
		} else if seconds > 0.2 {
			continue
		}
		s := searchSet(t, line[0], id3.Options{MaxDepth: &depth})
		if got := math.Round((1 - s.TrainingScore.Float()) * float64(s.Rows)); got != errors || !s.Proven {
			t.Errorf("%s at depth %d: %v errors, proven %v; want %v", line[0], depth, got, s.Proven, errors)
		}
	}
}

func TestSearchProvesTheSmallestTreeOfIris(t *testing.T) {
	testenv.Slow(t)
	if s := searchSet(t, "iris", id3.Options{}); !s.Proven || s.TrainingScore.Float() != 1 {
		t.Errorf("the score is %v, proven %v", s.TrainingScore.Float(), s.Proven)
	}
}
