package drift

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/profile"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A tally counts the values of one column that are not NULL.
type tally struct {
	feature *schema.Feature
	then    *profile.Column

	counts        []int
	unseen, above int             // above training's range, which is unseen too
	unreadable    int             // as a number or a date; unseen too, and in no bin
	examples      private.Example // of the unreadable values, or the new categories

	byCode []int // the rows of each category

	// These are for numbers and dates. The bounds are training's, with room for the last digits.
	tops      profile.Column
	low, high float64
	numbers   int
	kept      []float64 // a random sample of them, for the median

	codes    map[float64]bool // the whole numbers that the model has statistics of, if it has any
	newCodes int

	testsTime bool // of day
	midnights int
}

func newTally(h *model.Header, then *profile.Column, tested []int) *tally {
	f := &h.Features[then.Feature]
	t := &tally{feature: f, then: then, counts: make([]int, len(then.Counts)), byCode: make([]int, len(f.Categories))}
	t.widenBounds()
	for _, feature := range tested {
		if h.ColumnOf(feature) != then.Feature {
			continue
		}
		if part, isPart := derive.FormOf(&h.Features[feature]).(derive.Part); isPart && part == derive.Time {
			t.testsTime = true
		} else if lookup, _ := derive.FormOf(&h.Features[feature]).(derive.Lookup); lookup.Numbers != nil && t.codes == nil {
			t.codes = map[float64]bool{}
			for _, x := range lookup.Numbers {
				t.codes[x] = true
			}
		}
	}
	return t
}

// widenBounds keeps a number in its bin after it has been a 4-byte float, or has been worked out another way.
func (t *tally) widenBounds() {
	const float32Error, sumError, ofAGap = 1.2e-7, 1e-12, 1e-3
	marks := slices.Compact(slices.Concat([]float64{t.then.Low}, t.then.Tops, []float64{t.then.High}))
	most := math.MaxFloat64
	for i := 1; i < len(marks); i++ {
		most = min(most, ofAGap*math.Abs(marks[i]-marks[i-1]))
	}
	if t.feature.Kind == schema.Date || profile.IsOfLengths(t.feature) {
		most = 0
	}
	slack := func(x float64) float64 {
		return min(most, float32Error*math.Abs(x)+sumError*(t.then.High/2-t.then.Low/2))
	}
	t.low, t.high = t.then.Low-slack(t.then.Low), t.then.High+slack(t.then.High)
	for _, top := range t.then.Tops {
		t.tops.Tops = append(t.tops.Tops, top+slack(top))
	}
}

func (t *tally) add(cell value.Value) {
	x, err := t.feature.Encode(cell)
	switch {
	case err != nil:
		t.unreadable++
		t.meetUnseen(cell)
	case x != x:
	case t.then.Codes != nil:
		t.counts[t.then.Bin(x)]++
		if t.feature.IsUnknown(x) {
			t.meetUnseen(cell)
		} else {
			t.byCode[int(x)]++
		}
	case profile.IsOfLengths(t.feature):
		t.addNumber(profile.Length(cell))
	default:
		t.addOrdered(x, cell)
	}
}

func (t *tally) addOrdered(x float64, cell value.Value) {
	t.addNumber(x)
	if x > t.high {
		t.above++
	}
	if x > t.high || x < t.low {
		t.unseen++
	}
	if t.codes != nil && !t.codes[x] {
		t.newCodes++
	}
	if t.testsTime && t.feature.Traits.Has(schema.AsWritten) {
		x = value.WallClock(cell.Bytes())
	}
	if t.testsTime && isMidnight(x) {
		t.midnights++
	}
}

func isMidnight(millis float64) bool { return int64(millis)%value.Day == 0 }

func (t *tally) meetUnseen(cell value.Value) {
	t.unseen++
	t.examples.Add(cell)
}

func (t *tally) addNumber(x float64) {
	const mostKept = 2048
	t.counts[t.tops.Bin(x)]++
	t.numbers++
	if len(t.kept) < mostKept {
		t.kept = append(t.kept, x)
	} else if place, _ := bits.Mul64(ints.Mix(0, uint64(t.numbers)), uint64(t.numbers)); place < mostKept {
		t.kept[place] = x
	}
}

func (t *tally) median() float64 {
	slices.Sort(t.kept)
	return t.kept[len(t.kept)/2]
}
