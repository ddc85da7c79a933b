package drift

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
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

func (p part) String() string { return value.FinePercent(p.share()) }

func (p part) differsFrom(then part) bool {
	return p.all > 0 && then.all > 0 && math.Abs(p.share()-then.share()) >= leastShare &&
		isBeyondLuck([]int{then.some, then.all - then.some}, []int{p.some, p.all - p.some})
}

// isNew reports whether that many unseen values are more than training itself met.
func (t *tally) isNew(count int) bool {
	now, then := part{count, total(t.counts)}, part{min(t.then.Novel, total(t.then.Counts)), total(t.then.Counts)}
	if t.codes != nil { // whose Novel counts the rare codes, and not the two ends of the range
		then.some = min(then.some, 2)
	}
	return now.share() > then.share() && now.differsFrom(then)
}

func (t *tally) hasLaterDates() bool { return t.feature.Kind == schema.Date && t.isNew(t.above) }

// isFarAhead reports whether most dates are too late for time to have passed, as a stand-in such as 9999-12-31 is.
func (t *tally) isFarAhead() bool {
	const twentyYears = 20 * 365 * 24 * 3600 * 1000
	return t.median()-t.then.High > twentyYears+(t.then.High-t.then.Low)
}

// notes say each thing that is amiss with the values, so that a small one cannot hide a large one.
func (t *tally) notes() (notes []string) {
	read, example := total(t.counts), private.SuchAs(t.feature.Quotable(&t.examples))
	if t.unreadable > 0 { // which prediction refuses, however few they are
		notes = append(notes, fmt.Sprintf("%v of the values cannot be read as %s%s", part{t.unreadable, read + t.unreadable}, kindName(t.feature), example))
		example = ""
	}
	if t.then.Codes != nil {
		return append(notes, t.categoryNotes(example)...)
	}
	return append(notes, t.numberNotes()...)
}

func (t *tally) categoryNotes(example string) (notes []string) {
	if unseen := t.unseen - t.unreadable; t.isNew(unseen) {
		notes = append(notes, fmt.Sprintf("%v of the values are new to the model%s", part{unseen, total(t.counts)}, example))
	}
	switch s, found := t.surge(); {
	case notes == nil && t.hasMoved() && (!found || s.isListed):
		return []string{t.move()}
	case found && s.isListed:
		return append(notes, fmt.Sprintf("%v of the values are %s, against %v in training", s.is, t.name(s.code), s.was))
	case found:
		return append(notes, fmt.Sprintf("%v of the values are %s, against at most %v in training", s.is, t.name(s.code), s.was))
	}
	return notes
}

// name is a category, unless it is someone's.
func (t *tally) name(code int) string {
	if category := t.feature.Categories[code]; !t.feature.NamesPeople() && (len(t.feature.Categories) <= private.ManyValues || !private.HasContact(category)) {
		return value.Describe(category)
	}
	return "one and the same"
}

// A surge is a known category that has taken far more of the rows.
type surge struct {
	code     int
	was, is  part
	isListed bool // among training's commonest. If not, it had at most the rows of the last of those.
}

// surge finds the largest. It need not show among the bins, where the rarer categories share one.
func (t *tally) surge() (largest surge, found bool) {
	const leastGrowth = 0.05
	rows, trained, rest := total(t.counts), total(t.then.Counts), len(t.then.Counts)-1
	for code, count := range t.byCode {
		if float64(count) < leastGrowth*float64(rows) {
			continue
		}
		bin := t.then.Bin(float64(code))
		s := surge{code, part{t.then.Counts[bin], trained}, part{count, rows}, bin < rest}
		if !s.isListed {
			s.was.some = min(s.was.some, t.then.Counts[rest-1])
		}
		growth := s.is.share() - s.was.share()
		isLarge := growth >= leastGrowth && stabilityIndex([]int{s.was.some, trained - s.was.some}, []int{count, rows - count}) >= leastIndex
		if isLarge && s.is.differsFrom(s.was) && (!found || growth > largest.is.share()-largest.was.share()) {
			largest, found = s, true
		}
	}
	return largest, found
}

func (t *tally) numberNotes() (notes []string) {
	say := func(format string, parts ...any) { notes = append(notes, fmt.Sprintf(format, parts...)) }
	read, unseen := total(t.counts), t.unseen-t.unreadable
	if t.hasLaterDates() {
		if unseen -= t.above; t.isFarAhead() {
			say("typical dates are far later than any in training, such as %s", t.spell(t.median()))
		} else {
			say("%v of the dates are later than any in training, as is usual for new rows", part{t.above, read})
		}
	}
	if t.hasLostTimes() {
		say("%v of the dates have no time of day, which the model tests", part{t.midnights, read})
	}
	if t.hasNewCodes() {
		say("%v of the values are codes that are new to the model", part{t.newCodes, read})
	}
	if t.hasMoved() {
		if ratio := t.ratio(); ratio != "" {
			return append(notes, ratio) // which explains any values out of range
		}
		notes = append(notes, t.move())
	}
	if t.isNew(unseen) {
		say("%v of the values lie outside training's range, %s to %s", part{unseen, read}, t.spell(t.then.Low), t.spell(t.then.High))
	}
	return notes
}

// hasLostTimes takes the deciles, which are dates of training rows, for a sample of those.
func (t *tally) hasLostTimes() bool {
	now, then := part{t.midnights, total(t.counts)}, part{all: len(t.then.Tops)}
	for _, top := range t.then.Tops {
		if isMidnight(top) {
			then.some++
		}
	}
	return t.testsTime && now.share() > then.share() && now.differsFrom(then)
}

// hasNewCodes allows for the rare codes, which the model does not know by name.
func (t *tally) hasNewCodes() bool {
	trained := total(t.then.Counts)
	now, then := part{t.newCodes, total(t.counts)}, part{min(trained, max(t.then.Novel, len(t.codes))), trained}
	return t.codes != nil && now.share() > then.share()+leastIndex && now.differsFrom(then)
}

func kindName(f *schema.Feature) string {
	if f.Kind == schema.Date {
		return "dates"
	} else if f.IsClock() {
		return "times"
	}
	return "numbers"
}

func (t *tally) spell(x float64) string {
	if t.feature.Kind == schema.Date || t.feature.IsClock() {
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
	if t.hasLaterDates() { // which leaves those before training's last tenth to compare
		then, now = then[:len(then)-1], now[:len(now)-1]
	}
	return total(then) > 0 && total(now) > 0 && stabilityIndex(then, now) >= leastIndex && isBeyondLuck(then, now)
}

// move says the plainest thing about how the values have moved.
func (t *tally) move() string {
	then, now := t.bins()
	if t.then.Codes != nil {
		bin, was, is := widestGap(then, now, len(then), func(counts []int, bin int) int { return counts[bin] })
		if bin == len(t.then.Codes) || t.feature.IsUnknown(float64(t.then.Codes[bin])) {
			return fmt.Sprintf("%v of the values are rare ones, against %v in training", is, was)
		}
		return fmt.Sprintf("%v of the values are %s, against %v in training", is, t.name(int(t.then.Codes[bin])), was)
	}
	bin, was, is := widestGap(then, now, len(t.then.Tops), func(counts []int, bin int) int { return total(counts[bin+1:]) })
	how := "values are above " + t.spell(t.then.Tops[bin])
	switch {
	case profile.IsOfLengths(t.feature):
		how = "texts have over " + t.spell(t.then.Tops[bin]) + " characters"
	case t.feature.Kind == schema.Date:
		how = "dates are after " + t.spell(t.then.Tops[bin])
	case t.feature.Traits.Has(schema.ZeroOne) && t.unseen == 0 && t.then.Tops[bin] == 0:
		how = "values are 1"
	}
	return fmt.Sprintf("%v of the %s, against %v in training", is, how, was)
}

// ratio says how the median has changed, if that is many times, as with another unit. Otherwise it is "".
func (t *tally) ratio() string {
	const manyTimes = 3
	if t.feature.Kind == schema.Date || t.feature.IsClock() || t.then.Codes != nil {
		return ""
	}
	format := "typical values are about %s times as large"
	if profile.IsOfLengths(t.feature) {
		format = "typical texts are about %s times as long"
	}
	switch ratio := t.median() / t.then.Median; {
	case math.IsInf(ratio, 0) || !(ratio > 0):
	case ratio >= manyTimes:
		return fmt.Sprintf(format, roughly(ratio))
	case ratio <= 1.0/manyTimes:
		return fmt.Sprintf(strings.Replace(format, "%s times", "1/%s", 1), roughly(1/ratio))
	}
	return ""
}

// roughly has one digit where that is within 15%, and else two.
func roughly(x float64) string {
	if math.Abs(value.Round(x, 1)-x) <= 0.15*x {
		return value.FormatNumber(value.Round(x, 1))
	}
	return value.FormatNumber(value.Round(x, 2))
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
