package fold_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
)

// rowsOf has a class for each row, and a group or a time. Its one feature is that class again.
func rowsOf(t *testing.T, space *spill.Space, rows int, choices ingest.Choices, row func(i int) (class, group int)) dataset.Dataset {
	source := tabletest.Numbers("y x g", rows, func(i int) []float64 {
		class, group := row(i)
		return []float64{float64(class), float64(class), float64(group)}
	})
	choices.Label, choices.Task = "y", schema.Classification
	columns := tabletest.Must(ingest.Read(t.Context(), space, source, choices)).Columns
	return tabletest.Must(dataset.Bin(t.Context(), space, columns, dataset.Cutting{Most: 8}, dataset.ByContent))
}

// count counts the rows that a draw takes, by some key.
func count(t *testing.T, d dataset.Dataset, draw dataset.Draw, key func(dataset.Batch, int) float64) map[float64]int {
	counts := map[float64]int{}
	for batch, i := range dataset.Drawn(t.Context(), d, draw) {
		counts[key(batch, i)]++
	}
	return counts
}

func class(b dataset.Batch, i int) float64 { return b.Outcome(i).Actual }
func group(b dataset.Batch, i int) float64 { return b.Tag(i, dataset.Group) }

func TestEachFoldHasItsShareOfEachClass(t *testing.T) {
	for _, rows := range []int{1000, 101_000} { // which are dealt in different ways
		tabletest.InEachPlace(t, func(t *testing.T, space *spill.Space) {
			d := rowsOf(t, space, rows, ingest.Choices{}, func(i int) (int, int) { return min(1, i/10), i })
			plan := fold.Stratified(t.Context(), space, d, 2, 5, fold.Shuffle{})
			for number := range 5 {
				held, training := count(t, d, plan.HeldOut(number), class), count(t, d, plan.Training(number), class)
				if held[0] != 2 || held[1] != (rows-10)/5 || training[0] != 8 || training[1] != 4*held[1] {
					t.Errorf("of %d rows, fold %d holds %v and learns from %v", rows, number, held, training)
				}
			}
		})
	}
}

func TestAGroupIsNeverOnBothSides(t *testing.T) {
	tabletest.InEachPlace(t, func(t *testing.T, space *spill.Space) {
		d := rowsOf(t, space, 6000, ingest.Choices{Group: "g"}, func(i int) (int, int) { return i % 2, i % 60 })
		plan := tabletest.Must(fold.ByGroup{Classes: 2}.Plan(t.Context(), space, d, 3, fold.Shuffle{}))
		for number := range 3 {
			held, training := count(t, d, plan.HeldOut(number), group), count(t, d, plan.Training(number), group)
			for g, rows := range held {
				if rows != 100 || training[g] > 0 {
					t.Errorf("fold %d holds %d rows of group %v, and learns from %d", number, rows, g, training[g])
				}
			}
			if classes := count(t, d, plan.HeldOut(number), class); classes[0] != 1000 || classes[1] != 1000 {
				t.Errorf("fold %d holds the classes %v", number, classes)
			}
		}
	})
}

func TestAPeriodIsPredictedFromAllEarlierTimesAlone(t *testing.T) {
	tabletest.InEachPlace(t, func(t *testing.T, space *spill.Space) {
		d := rowsOf(t, space, 40_000, ingest.Choices{Time: "g"}, func(i int) (int, int) { return i % 2, i%40 - 20 })
		plan := tabletest.Must(fold.ByTime{}.Plan(t.Context(), space, d, 3, fold.Shuffle{}))
		for number := range 3 {
			held := slices.Sorted(maps.Keys(count(t, d, plan.HeldOut(number), group)))
			training := slices.Sorted(maps.Keys(count(t, d, plan.Training(number), group)))
			if len(held) != 10 || len(training) != 10*(number+1) || training[len(training)-1]+1 != held[0] {
				t.Errorf("fold %d holds %v and learns from %v", number, held, training)
			}
		}
	})
}

func TestTheLargestGroupIsDealtFirst(t *testing.T) {
	// One group has as many rows as the ten others together. Dealt last, it would join five of them.
	space := tabletest.Space(t)
	d := rowsOf(t, space, 200, ingest.Choices{Group: "g"}, func(i int) (int, int) { return i % 2, max(9, i/10) })
	plan := tabletest.Must(fold.ByGroup{Classes: 2}.Plan(t.Context(), space, d, 2, fold.Shuffle{}))
	if held := count(t, d, plan.HeldOut(0), class); held[0] != 50 || held[1] != 50 {
		t.Errorf("the first fold holds %v", held)
	}
}

func TestCopiesStayTogetherAndEachRunIsDealtAnew(t *testing.T) {
	space := tabletest.Space(t)
	d := rowsOf(t, space, 120, ingest.Choices{Group: "g"}, func(i int) (int, int) { return i / 60, i / 4 })
	for run, together := range map[int]int{0: 4, 2: 2} {
		plan := tabletest.Must(fold.ByCopies{Classes: 2, Run: run}.Plan(t.Context(), space, d, 3, fold.Shuffle{}))
		held := count(t, d, plan.HeldOut(0), group)
		if classes := count(t, d, plan.HeldOut(0), class); plan.Clusters != 120/together || classes[0] != 20 || classes[1] != 20 {
			t.Errorf("in runs of %d there are %d sets, and a fold has the classes %v", run, plan.Clusters, classes)
		}
		for g, rows := range held {
			if rows%together != 0 {
				t.Errorf("in runs of %d, a fold holds %d copies of row %v", run, rows, g)
			}
		}
	}
}

func TestEqualRowsWithOtherLabelsAreNoCopies(t *testing.T) {
	space := tabletest.Space(t)
	d := rowsOf(t, space, 60, ingest.Choices{Group: "g"}, func(i int) (int, int) { return i / 10, 0 })
	if plan := tabletest.Must(fold.ByCopies{Classes: 6}.Clusters(t.Context(), space, d)); plan.Folds != 6 {
		t.Errorf("there are %d sets of copies", plan.Folds)
	}
}
