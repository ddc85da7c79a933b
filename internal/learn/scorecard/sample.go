package scorecard

import (
	"context"
	"encoding/binary"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A sample is rows in memory, a column at a time.
type sample struct {
	bins            [][]uint16 // of each feature; NULL has the last
	labels, weights []float64  // a weight of 1 is one row of evidence
	places          []int      // in the dataset
}

func (s *sample) len() int { return len(s.labels) }

// pick returns the rows at the places that a draw takes.
func (s *sample) pick(draw dataset.Draw) *sample {
	var rows []int
	var times [1 << 10]uint8
	first := -len(times)
	for row, place := range s.places {
		if place >= first+len(times) {
			first = place
			draw(first, times[:min(len(times), s.places[len(s.places)-1]+1-first)])
		}
		if times[place-first] > 0 {
			rows = append(rows, row)
		}
	}
	picked := &sample{labels: at(s.labels, rows), weights: at(s.weights, rows), places: at(s.places, rows)}
	for _, column := range s.bins {
		picked.bins = append(picked.bins, at(column, rows))
	}
	return picked
}

func at[T any](list []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = list[place]
	}
	return picked
}

// A card has few numbers to learn, so it is made from a sample of at most this many rows, and fewer of a wide table.
const largestSample, smallestSample, mostCells = 40_000, 2000, 2_000_000

// UsualBytes is about the most memory that making a card takes, beside the dataset.
const UsualBytes = 16 << 20

// drawSample takes as many rows of a rare class as of a common one, if it has them, and weighs them back.
func (f *fitting) drawSample(ctx context.Context) *sample {
	size := max(smallestSample, min(largestSample, mostCells/len(f.Rows.Features)))
	counts := make([]float64, 2)
	classOf := func(o schema.Outcome) int { return int(value.Bool(!f.Rows.IsRegression() && o.Actual == 1).Int()) }
	for o := range dataset.Outcomes(ctx, f.rows) {
		counts[classOf(o)]++
	}
	var shares [2]float64
	for class, count := range counts {
		shares[class] = min(1, max(float64(size)/2, float64(size)-counts[1-class])/count)
	}
	// The rows of the common class stand for all that were passed over, so the sample's weights are scaled back to its size.
	s := &sample{bins: make([][]uint16, len(f.Rows.Features))}
	unit := f.Weighing.Unit * f.Rows.Inflation() / max(shares[0]*min(1, counts[0]), shares[1]*min(1, counts[1]))
	for batch := range f.rows.Batches(ctx, dataset.WholeRows) {
		first, rows := batch.Span()
		for i := range rows {
			o := batch.Outcome(i)
			share := shares[classOf(o)]
			if float64(ints.Mix(uint64(f.Seed), uint64(first+i))>>11) >= share*(1<<53) {
				continue
			}
			for feature := range s.bins {
				s.bins[feature] = append(s.bins[feature], uint16(dataset.BinOf(batch, i, feature)))
			}
			s.labels, s.weights, s.places = append(s.labels, o.Actual/f.Scale), append(s.weights, o.Weight/share/unit), append(s.places, first+i)
		}
	}
	return s
}

// A test is a set of one feature's bins.
type test struct {
	feature int
	has     []bool
}

func (t *test) passes(s *sample, row int) bool { return t.has[s.bins[t.feature][row]] }

// opposite is the test of all other bins.
func (t *test) opposite() *test {
	other := &test{t.feature, make([]bool, len(t.has))}
	for bin, has := range t.has {
		other.has[bin] = !has
	}
	return other
}

// key is the same for equal tests.
func (t *test) key() string {
	key := binary.AppendUvarint(nil, uint64(t.feature))
	key, _ = binary.Append(key, binary.LittleEndian, t.has) // booleans have a fixed size
	return string(key)
}

// A rule holds for the rows that pass its test, and any that it is within.
type rule struct {
	*test
	within *test // nil for a rule of one column
}

func (r rule) holds(s *sample, row int) bool {
	return r.passes(s, row) && (r.within == nil || r.within.passes(s, row))
}

// addTo adds a number to the scores of the rows for which a rule holds.
func (r rule) addTo(scores []float64, s *sample, x float64) {
	for row := range scores {
		if r.holds(s, row) {
			scores[row] += x
		}
	}
}
