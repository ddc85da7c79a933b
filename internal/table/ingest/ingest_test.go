package ingest_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func read(t *testing.T, source stream.Source, choices ingest.Choices) *ingest.Result {
	choices.Label = "y"
	return tabletest.Must(ingest.Read(t.Context(), tabletest.Space(t), source, choices))
}

func TestAColumnHasTheFirstKindThatAllItsValuesFit(t *testing.T) {
	for texts, want := range map[string]schema.Kind{
		"1| 2.5||-3e2":                     schema.Numeric,
		"1|007":                            schema.Categorical,
		"2024-02-29||2024-03-01T10:00:00Z": schema.Date,
		"2024-02-29|2023-02-29":            schema.Categorical,
		"2024-02-29|5":                     schema.Categorical,
	} {
		cells := strings.Split(texts, "|")
		source := tabletest.Source("y x", len(cells), func(i int) []value.Value { return []value.Value{value.Int(0), value.Text(cells[i])} })
		if got := read(t, source, ingest.Choices{}).Features[0].Kind; got != want {
			t.Errorf("%q is %v, want %v", cells, got, want)
		}
	}
}

func TestTwentyWholeNumbersAreClassesAndMoreAQuantity(t *testing.T) {
	for values, want := range map[int]string{20: schema.Classification, 21: schema.Regression} {
		source := tabletest.Numbers("y x", 200, func(i int) []float64 { return []float64{float64(i % values), 0} })
		if got := read(t, source, ingest.Choices{}).Schema().Task(); got != want {
			t.Errorf("%d values are a %s", values, got)
		}
	}
}

func TestCategoriesNameRowsWhenTheyAreOverHalfAsMany(t *testing.T) {
	for _, c := range []struct {
		distinct, rows int
		isUsed         bool
	}{{100, 200, true}, {101, 200, false}, {50, 60, true}, {51, 60, false}, {4, 4, true}, {5, 5, false}, {5, 6, true}} {
		source := tabletest.Source("y x code", c.rows, func(i int) []value.Value {
			return []value.Value{value.Int(0), value.Int(0), value.Text(fmt.Sprint("n", i%c.distinct))}
		})
		if isUsed := len(read(t, source, ingest.Choices{}).Features) == 2; isUsed != c.isUsed {
			t.Errorf("%d values in %d rows: used is %v", c.distinct, c.rows, isUsed)
		}
	}
}

func TestNegativeZeroIsZero(t *testing.T) {
	source := tabletest.Numbers("y number category", 1, func(int) []float64 { return slices.Repeat([]float64{math.Copysign(0, -1)}, 3) })
	features := read(t, source, ingest.Choices{Categorical: []string{"category"}}).Features
	if math.Signbit(features[0].Values.At(0)) || math.Signbit(features[1].Categories[0].Float()) {
		t.Error("−0 has kept its sign")
	}
}

func TestARowOfWeightZeroLeavesNoTrace(t *testing.T) {
	rows := [][]value.Value{
		{value.Text("kept"), value.Int(1), value.Int(2)},
		{value.Text("dropped"), value.Text("no number"), value.Int(0)},
	}
	r := read(t, tabletest.Source("y x w", 2, func(i int) []value.Value { return rows[i] }), ingest.Choices{Weight: "w"})
	if r.Len() != 1 || r.Skipped != 1 || len(r.Label.Categories) != 1 || r.Features[0].Kind != schema.Numeric {
		t.Errorf("%d rows, %d skipped, the classes %v, and a %v feature", r.Len(), r.Skipped, r.Label.Categories, r.Features[0].Kind)
	}
}
