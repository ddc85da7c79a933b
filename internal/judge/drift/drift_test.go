package drift

import (
	"math"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// changeOf trains on 1,000 cells of one column, and compares that many others with them.
func changeOf(t *testing.T, then, now func(i int) value.Value) Change {
	source := tabletest.Source("x y", 1000, func(i int) []value.Value { return []value.Value{then(i), value.Text(then(i).String() + "!")} })
	m := tabletest.Must(learn.Train(t.Context(), source, "y", options.Options{Algorithm: options.ID3, Features: []string{"x"}, MaxDepth: new(1)}))
	return tabletest.Must(Measure(predict.Compile(m), tabletest.Source("x", 1000, func(i int) []value.Value { return []value.Value{now(i)} }), 1))[0]
}

func percentile(i int) value.Value { return value.Float(float64(i%100) + 0.5) }
func letter(i int) value.Value     { return value.Text(string(rune('a' + i%4))) }

// butEach gives a cell to one row in so many.
func butEach(n int, cell value.Value, others func(int) value.Value) func(int) value.Value {
	return func(i int) value.Value {
		if i/100%n == 0 {
			return cell
		}
		return others(i)
	}
}

func TestWhatHasChangedIsSaid(t *testing.T) {
	day := func(from int) func(int) value.Value {
		return func(i int) value.Value {
			return value.Text(time.Date(2020, 1, from+i%100, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
		}
	}
	for _, c := range []struct {
		then, now     func(int) value.Value
		note          string
		nulls, unseen float64
	}{
		{percentile, percentile, "", 0, 0},
		{percentile, func(i int) value.Value { return value.Float(percentile(i).Float() * (1 + 1e-8)) }, "", 0, 0},
		{percentile, butEach(5, value.Value{}, percentile), "20% of the rows are NULL, against 0% in training", 0.2, 0},
		{percentile, butEach(10, value.Text("many"), percentile), `10% of the values cannot be read as numbers, such as "many"`, 0, 0.1},
		{percentile, butEach(10, value.Int(-5), percentile), "10% of the values lie outside training's range, 0.5 to 99.5", 0, 0.1},
		{percentile, func(i int) value.Value { return value.Float(percentile(i).Float() * 1000) }, "typical values are about 1000 times as large", 0, 1},
		{letter, letter, "", 0, 0},
		{letter, butEach(5, value.Text("e"), letter), `20% of the values are new to the model, such as "e"`, 0, 0.2},
		{letter, butEach(5, value.Text("a"), letter), `40% of the values are "a", against 25% in training`, 0, 0},
		{day(1), day(101), "100% of the dates are later than any in training, as is usual for new rows", 0, 1},
	} {
		if got := changeOf(t, c.then, c.now); got.Note("NULL") != c.note || got.NullsNow != c.nulls || got.Unseen != c.unseen {
			t.Errorf("got %q, with %v NULL and %v unseen; want %q, %v and %v", got.Note("NULL"), got.NullsNow, got.Unseen, c.note, c.nulls, c.unseen)
		}
	}
}

func TestTheIndexFollowsItsDefinition(t *testing.T) {
	// With half a row more in each bin, the shares go from ½ and ½ to ¾ and ¼.
	if got, want := stabilityIndex([]int{2, 2}, []int{1, 0}), 0.25*math.Log(3); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v; want %v", got, want)
	}
}

func TestAChangeMustBeBothLargeAndBeyondLuck(t *testing.T) {
	for _, c := range []struct {
		then, now part
		differs   bool
	}{
		{part{100, 1000}, part{150, 1000}, false}, // G is 11.5
		{part{100, 1000}, part{170, 1000}, true},  // G is 21.2
		{part{100_000, 1_000_000}, part{110_000, 1_000_000}, false},
	} {
		if c.now.differsFrom(c.then) != c.differs {
			t.Errorf("%v against %v: want %v", c.now, c.then, c.differs)
		}
	}
}
