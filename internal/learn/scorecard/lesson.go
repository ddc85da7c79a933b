package scorecard

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A lesson is what a card is to copy: some teachers' mean scores of some rows. Near those, a card's
// loss is a weighted sum of squares. So its lines can be chosen by least squares, which needs only sums by bin.
type lesson struct {
	*fitting
	rows             *sample
	targets, weights []float64
	mean             float64 // of the targets, which has been taken out of them
	noise            float64 // what one line gains by luck
	columns          []column
	cells            int
}

// A column is a feature that the teachers test, or one of their rules of two columns, whose bins are 0 and 1.
type column struct {
	feature int
	pair    *rule
	bins    []uint16 // of each row
	first   int      // of its cells
	// order has all bins of a number, with NULL after those that are most like it.
	order []int
	count int
}

func (f *fitting) newLesson(rows *sample, teachers []*teacher) *lesson {
	l := &lesson{fitting: f, rows: rows, targets: make([]float64, rows.len()), weights: make([]float64, rows.len())}
	effects, pairs := make([][]float64, len(rows.bins)), []stump{}
	isTested := make([]bool, len(rows.bins))
	for _, t := range teachers {
		for row, score := range t.scoresOf(rows) {
			l.targets[row] += score / float64(len(teachers))
		}
		for feature, own := range t.effects() {
			effects[feature] = append(effects[feature], make([]float64, max(0, len(own)-len(effects[feature])))...)
			for bin, x := range own {
				effects[feature][bin] += x
			}
		}
		for _, s := range t.stumps {
			if isTested[s.feature] = isTested[s.feature] || s.gain > 0; s.within != nil {
				pairs = append(pairs, s)
			}
		}
	}
	l.weigh()
	for feature, bins := range rows.bins {
		if isTested[feature] {
			c := column{feature: feature, bins: bins, count: f.rows.Bins[feature].Count + 1}
			if !f.isCategory(feature) {
				c.order = withNull(effects[feature], c.count)
			}
			l.add(c)
		}
	}
	const mostPairs = 24
	pairs = strongest(pairs)
	for _, s := range pairs[:min(len(pairs), mostPairs)] {
		for _, r := range []rule{s.rule, {s.opposite(), s.within}} {
			r = rule{f.withoutOther(r.test), f.withoutOther(r.within)}
			c := column{feature: r.feature, pair: &r, bins: make([]uint16, rows.len()), count: 2}
			for row := range c.bins {
				c.bins[row] = uint16(value.Bool(!r.holds(rows, row)).Int())
			}
			l.add(c)
		}
	}
	return l
}

// withoutOther returns a test that fails for the values which the model will not know by name, so that those get no points.
func (f *fitting) withoutOther(t *test) *test {
	known := &test{t.feature, slices.Clone(t.has)}
	if other, exists := f.rows.Features[t.feature].OtherCode(); exists {
		known.has[other] = false
	}
	return known
}

func (l *lesson) add(c column) {
	c.first = l.cells
	l.columns, l.cells = append(l.columns, c), l.cells+c.count
}

// weigh gives each row the curvature of its loss, and centres the targets.
func (l *lesson) weigh() {
	var total, weight, residuals float64
	for row, score := range l.targets {
		residual, curvature := l.loss.derivatives(l.rows.labels[row], score)
		// A row of which the teachers are sure must not be free to be far off.
		const leastShare = 0.05
		l.weights[row] = (curvature + leastShare*l.usualCurvature) * l.rows.weights[row]
		total, weight, residuals = total+l.weights[row]*l.targets[row], weight+l.weights[row], residuals+l.rows.weights[row]*residual*residual
	}
	l.mean, l.noise = total/weight, residuals/weight
	for row := range l.targets {
		l.targets[row] -= l.mean
	}
}

// withNull orders that many bins of a number, of which NULL's is the last, given their effects.
func withNull(effects []float64, count int) []int {
	null, home := count-1, 0
	for bin := 0; effects != nil && bin < null; bin++ {
		if math.Abs(effects[bin]-effects[null]) < math.Abs(effects[home]-effects[null]) {
			home = bin
		}
	}
	return slices.Insert(ints.UpTo(null), home+1, null)
}

// sumByCell sums a number of each row over the cells of all columns. The rows are those in some bins of one column, or all for nil.
func (l *lesson) sumByCell(numbers []float64, in *step) []float64 {
	rows := ints.UpTo(int32(l.rows.len()))
	if in != nil {
		rows = slices.DeleteFunc(rows, func(row int32) bool { return !in.has[l.columns[in.column].bins[row]] })
	}
	sums := make([]float64, l.cells)
	for _, c := range l.columns {
		own := sums[c.first:][:c.count]
		for _, row := range rows {
			own[c.bins[row]] += numbers[row]
		}
	}
	return sums
}
