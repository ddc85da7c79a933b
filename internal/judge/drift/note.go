package drift

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/profile"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A change gets a note if it is both beyond luck, which a small sample has much of, and large
// enough to matter, as in a large one every difference is beyond luck.
const (
	luckyZ     = 3.5  // luck passes it in about one test of 4,000
	leastIndex = 0.1  // the usual rule of thumb
	leastShare = 0.02 // of the rows that have become NULL or unseen
)

// isBeyondLuck is the G-test of whether two samples have the same shares of some bins.
func isBeyondLuck(then, now []int) bool {
	g, freedom, all := 0.0, -1.0, float64(total(then)+total(now))
	for bin := range then {
		both := float64(then[bin] + now[bin])
		if both > 0 {
			freedom++
		}
		for _, counts := range [][]int{then, now} {
			if count := float64(counts[bin]); count > 0 {
				g += 2 * count * math.Log(count/(both*float64(total(counts))/all))
			}
		}
	}
	// Wilson and Hilferty's approximation of the tail of χ².
	spread := 2 / (9 * freedom)
	return freedom > 0 && g > freedom*math.Pow(1-spread+luckyZ*math.Sqrt(spread), 3)
}

// A part is some of a number of rows.
type part struct{ some, all int }

func (p part) share() float64 { return float64(p.some) / float64(p.all) }

func (p part) String() string {
	share := p.share()
	if 0 < share && share < 1 {
		share = max(0.001, min(share, 0.99))
	}
	return value.FormatNumber(value.Round(100*share, 2)) + "%"
}

func (p part) differsFrom(then part) bool {
	return p.all > 0 && then.all > 0 && math.Abs(p.share()-then.share()) >= leastShare &&
		isBeyondLuck([]int{then.some, then.all - then.some}, []int{p.some, p.all - p.some})
}

func (t *tally) note(rows int) (note string, isExpected bool) {
	known, knownThen := total(t.counts), total(t.then.Counts)
	var notes []string
	if now, then := (part{rows - known, rows}), (part{t.then.Nulls, knownThen + t.then.Nulls}); now.differsFrom(then) {
		notes = append(notes, fmt.Sprintf("%v of the rows are NULL, against %v in training", now, then))
	}
	novel := part{min(t.then.Novel, knownThen), knownThen}
	isNew := func(count int) bool {
		return part{count, known}.share() > novel.share() && part{count, known}.differsFrom(novel)
	}
	switch {
	case t.unreadable > 0:
		notes = append(notes, fmt.Sprintf("%v of the values cannot be read as %s, such as %s", part{t.unreadable, known}, kindName(t.feature), value.Describe(t.example)))
	case t.feature.Kind == schema.Date && isNew(t.above) && !isNew(t.unseen-t.above):
		isExpected = notes == nil
		notes = append(notes, fmt.Sprintf("%v of the dates are later than any in training, as is usual for new rows", part{t.above, known}))
	case t.then.Codes != nil && isNew(t.unseen):
		notes = append(notes, fmt.Sprintf("%v of the values are new to the model, such as %s", part{t.unseen, known}, value.Describe(t.example)))
	case t.hasMoved():
		notes = append(notes, t.move())
	case isNew(t.unseen):
		notes = append(notes, fmt.Sprintf("%v of the values lie outside training's range, %s to %s", part{t.unseen, known}, t.spell(t.then.Low), t.spell(t.then.High)))
	}
	return strings.Join(notes, "; "), isExpected
}

func kindName(f *schema.Feature) string {
	if f.Kind == schema.Date {
		return "dates"
	}
	return "numbers"
}

func (t *tally) spell(x float64) string {
	if t.feature.Kind == schema.Date {
		return t.feature.Decode(x).String()
	}
	return value.FormatNumber(x)
}

// bins are those to test. Where categories were left out of the commonest, a rare one
// among those may be there by luck, and will seem to have shrunk. So it joins the rest.
func (t *tally) bins() (then, now []int) {
	const fewRows = 30
	then, now = slices.Clone(t.then.Counts), slices.Clone(t.counts)
	rest := len(then) - 1
	for bin := 0; t.then.Codes != nil && t.then.Counts[rest] > 0 && bin < rest; bin++ {
		if then[bin] < fewRows {
			then[rest], then[bin] = then[rest]+then[bin], 0
			now[rest], now[bin] = now[rest]+now[bin], 0
		}
	}
	return then, now
}

func (t *tally) hasMoved() bool {
	then, now := t.bins()
	return total(then) > 0 && total(now) > 0 && stabilityIndex(then, now) >= leastIndex && isBeyondLuck(then, now)
}

// move says the plainest thing about how the values have moved.
func (t *tally) move() string {
	then, now := t.bins()
	if t.then.Codes != nil {
		bin, was, is := widestGap(then, now, len(then), func(counts []int, bin int) int { return counts[bin] })
		if bin == len(t.then.Codes) {
			return fmt.Sprintf("%v of the values are rare ones, against %v in training", is, was)
		}
		return fmt.Sprintf("%v of the values are %s, against %v in training", is, value.Describe(t.feature.Categories[t.then.Codes[bin]]), was)
	}
	values, size, above := "values", "large", "are above %s"
	if profile.IsOfLengths(t.feature) {
		values, size, above = "texts", "long", "have over %s characters"
	} else if t.feature.Kind == schema.Date {
		values, above = "dates", "are after %s"
	}
	slices.Sort(t.kept)
	const manyTimes = 3
	switch ratio := t.kept[len(t.kept)/2] / t.then.Median; {
	case t.feature.Kind == schema.Date || math.IsInf(ratio, 0) || !(ratio > 0):
	case ratio >= manyTimes:
		return fmt.Sprintf("typical %s are about %s times as %s", values, value.FormatNumber(value.Round(ratio, 1)), size)
	case ratio <= 1.0/manyTimes:
		return fmt.Sprintf("typical %s are about 1/%s as %s", values, value.FormatNumber(value.Round(1/ratio, 1)), size)
	}
	bin, was, is := widestGap(then, now, len(t.then.Tops), func(counts []int, bin int) int { return total(counts[bin+1:]) })
	return fmt.Sprintf("%v of the %s "+above+", against %v in training", is, values, t.spell(t.then.Tops[bin]), was)
}

// widestGap finds, among the first bins, the one for which some share of the rows has changed most.
func widestGap(then, now []int, bins int, rowsOf func(counts []int, bin int) int) (widest int, was, is part) {
	gap := -1.0
	for bin := range bins {
		a, b := part{rowsOf(then, bin), total(then)}, part{rowsOf(now, bin), total(now)}
		if own := math.Abs(a.share() - b.share()); own > gap {
			widest, was, is, gap = bin, a, b, own
		}
	}
	return widest, was, is
}
