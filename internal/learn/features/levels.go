package features

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A level is the mean label of some rows. For classes it is the share of each.
type level struct {
	key     int64
	rows    float64 // by their weights, in rows of evidence
	means   []float64
	squares float64 // of the rows' distances from the means
}

// distance returns the squared distance between the means of two levels.
func (l *level) distance(other *level) (sum float64) {
	for i, mean := range l.means {
		sum += (mean - other.means[i]) * (mean - other.means[i])
	}
	return sum
}

// levelsBy gathers the rows by a key of their cells, and gives the levels in its order. It gives none
// if keyOf refuses a cell, or there are more than most. Classes past the twentieth count as one.
func (t *Table) levelsBy(cells *spill.Numbers, facts *dataset.Facts, most int, keyOf func(x float64) (int64, bool)) []*level {
	const mostClasses = 20
	byKey, width := map[int64]*level{}, min(max(1, len(t.Label.Categories)), mostClasses)
	var recent [256]*level // which spares most rows the map
	scale, unit, isRegression := facts.Scale(), facts.Unit()*facts.Inflation(), facts.IsRegression()
	origin := facts.LeastLabel/scale/2 + facts.MostLabel/scale/2
	for chunk := range spill.Zip(cells, &t.Label.Values, t.Weights) {
		for i, x := range chunk[0] {
			if math.IsNaN(x) {
				continue
			}
			key, ok := keyOf(x)
			l := recent[uint8(key)]
			if l == nil || l.key != key {
				if l = byKey[key]; l == nil {
					l = &level{key: key, means: make([]float64, width)}
					byKey[key] = l
				}
				recent[uint8(key)] = l
			}
			if !ok || len(byKey) > most {
				return nil
			}
			weight, slot, y := 1/unit, min(int(chunk[1][i]), width-1), 1.0
			if t.Weights != nil {
				weight = chunk[2][i] / unit
			}
			if isRegression {
				slot, y = 0, chunk[1][i]/scale-origin
			}
			l.rows, l.means[slot], l.squares = l.rows+weight, l.means[slot]+weight*y, l.squares+weight*y*y
		}
	}
	levels := slices.SortedFunc(maps.Values(byKey), func(a, b *level) int { return cmp.Compare(a.key, b.key) })
	for _, l := range levels {
		for i := range l.means {
			l.means[i] /= l.rows
			l.squares -= l.rows * l.means[i] * l.means[i]
		}
		l.squares = max(0, l.squares)
	}
	return levels
}

// varianceWithin returns the variance of the rows about their own levels' means. It is 0 if each level has one row.
func varianceWithin(levels []*level) float64 {
	var squares, freedom float64
	for _, l := range levels {
		squares, freedom = squares+l.squares, freedom+max(0, l.rows-1)
	}
	return squares / max(1, freedom)
}

// overall merges the levels into one.
func overall(levels []*level) *level {
	all := &level{means: make([]float64, len(levels[0].means))}
	for _, l := range levels {
		all.rows += l.rows
		for i, mean := range l.means {
			all.means[i] += (mean - all.means[i]) * l.rows / all.rows
		}
	}
	return all
}

// varianceBetween returns the variance of the levels' means, weighted by their rows.
func varianceBetween(levels []*level) (variance float64) {
	all := overall(levels)
	for _, l := range levels {
		variance += l.rows / all.rows * l.distance(all)
	}
	return variance
}
