package cluster

import (
	"context"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Rows can be equal by chance, as in a table of three small categories. New rows will then be
// equal to them too, so they rightly stay apart. Two signs show that rows were copied instead.
//
// One is their counts. However the chances of the different rows are spread, independent draws
// give no count far more often than the two beside it. A table that was loaded twice has only even counts.
//
// The other is that rows agree in their label, and in measurements too fine to agree by chance.

// A distinctRow is one of the sample.
type distinctRow struct {
	features uint64 // their hash
	label    float64
}

type occurrence struct {
	row   int // any that has it
	times float64
}

// With no more than fewDistinct different rows, new rows will equal the old ones, so copies flatter no score.
const fewDistinct = 50

// FindCopies finds none unless enough rows were copied to flatter a score. If the weights count rows, a row is there
// that many times. It also returns the columns in which copies are equal, as they may differ in one such as the batch.
func FindCopies(ctx context.Context, c *dataset.Columns, weightsCountRows bool) (dataset.Copies, *dataset.Columns, error) {
	if c.Len() <= fewDistinct {
		return dataset.Copies{}, c, nil
	}
	s, err := sampleRows(ctx, c, weightsCountRows)
	if err != nil {
		return dataset.Copies{}, c, err
	} else if copies := s.copiesIn(c); copies.Exist() {
		return copies, c, nil
	}
	fine := finestOf(c)
	if fine == nil {
		return dataset.Copies{}, c, nil
	}
	if s, err = sampleRows(ctx, fine, false); err != nil || !s.copiesIn(fine).Exist() || s.typicalTimes() < seldom || !s.sharesLabels() {
		return dataset.Copies{}, c, err
	}
	return dataset.Copies{Times: s.typicalTimes()}, fine, nil
}

// finestOf keeps the first few measurements that have many values. It returns nil
// unless there are several of those, and some other column is left out.
func finestOf(c *dataset.Columns) *dataset.Columns {
	const kept, manyValues = 3, 100
	var measurements []*dataset.Column
	for _, column := range c.Features {
		if column.Kind == schema.Numeric && len(measurements) < kept && !hasFewValues(column, manyValues) {
			measurements = append(measurements, column)
		}
	}
	if len(measurements) < 2 || len(measurements) == len(c.Features) {
		return nil
	}
	fine := *c
	fine.Features = measurements
	return &fine
}

func hasFewValues(column *dataset.Column, few int) bool {
	values := map[uint64]bool{}
	for _, cells := range column.Values.All() {
		for _, x := range cells {
			if values[math.Float64bits(x)] = true; len(values) > few {
				return false
			}
		}
	}
	return true
}

// seldom is the mean count below which rows recur now and then, and were not copied wholesale.
const seldom = 1.3

func (s *rowSample) copiesIn(c *dataset.Columns) (none dataset.Copies) {
	rows := 0.0
	withTimes := map[float64]float64{}
	for _, o := range s.ordered {
		rows += o.times
		withTimes[o.times]++
	}
	const fewRepeats = 0.02
	distinct := float64(len(s.ordered))
	if distinct <= fewDistinct || rows-distinct < fewRepeats*rows {
		return none
	}
	// A code with all that it determines, such as a store and its size, is drawn again and again.
	const oftenDrawn, oftenCopied, sparse, rare = 3, 10, 0.3, 0.1
	mean := rows / distinct
	switch spike, chance := spikeIn(withTimes), s.chanceOfEquals(c, mean > oftenCopied); {
	case chance.hasCode && (mean > oftenCopied || mean > oftenDrawn && spike == 0):
	case spike > 0 && chance.inAll < sparse:
		return dataset.Copies{Times: s.typicalTimes()}
	case chance.inMeasurements < min(rare, (mean-1)/2) && s.sharesLabels(): // four times the repeats that chance gives
		if c.Weights == nil && mean < seldom {
			return dataset.Copies{Times: 1, Recurring: value.Round(1-withTimes[1]/rows, 2)}
		}
		return dataset.Copies{Times: s.typicalTimes()}
	case spike > 0 && !chance.hasCode && areMultiples(withTimes, spike):
		return dataset.Copies{Run: int(spike), Times: spike}
	}
	return none
}

// A rowSample is the rows whose features have the lowest hashes, so it has all the equals of each.
type rowSample struct {
	rows    map[distinctRow]*occurrence
	ordered []*occurrence // by their place in the table
	share   float64
}

func sampleRows(ctx context.Context, c *dataset.Columns, weightsCountRows bool) (*rowSample, error) {
	const sampledRows = 1 << 13
	s, limit := &rowSample{rows: map[distinctRow]*occurrence{}, share: min(1, sampledRows/float64(c.Len()))}, uint64(math.MaxUint64)
	if s.share < 1 {
		limit = uint64(s.share * (1 << 63) * 2)
	}
	var gathering sync.Mutex
	var labels, weights spill.Cursor
	hashers := make([]hasher, c.Space.Threads)
	err := work.Each(ctx, len(hashers), c.Label.Values.Chunks(), func(thread, chunk int) error {
		first, hashes := hashers[thread].features(c, chunk)
		gathering.Lock()
		defer gathering.Unlock()
		for i, hash := range hashes {
			if hash > limit {
				continue
			}
			key, times := distinctRow{hash, labels.At(&c.Label.Values, first+i)}, 1.0
			if weightsCountRows && c.Weights != nil {
				times = weights.At(c.Weights, first+i)
			}
			if s.rows[key] == nil {
				s.rows[key] = &occurrence{row: first + i}
				s.ordered = append(s.ordered, s.rows[key])
			}
			s.rows[key].times += times
		}
		return nil
	})
	slices.SortFunc(s.ordered, func(a, b *occurrence) int { return a.row - b.row })
	return s, err
}

// spikeIn is the least count that far more rows have than independent draws would give; or 0.
// Those give n(k)² ≤ (k + 1)/k · n(k − 1) · n(k + 1), where n(k) rows are there k times.
func spikeIn(withTimes map[float64]float64) float64 {
	const fewRows, slack, deviations = 20, 2, 2.5
	for _, k := range slices.Sorted(maps.Keys(withTimes)) {
		least := withTimes[k] * withTimes[k] * k / (k + 1) / (withTimes[k-1] + 1) // that the next count should have
		if k > 1 && withTimes[k] >= fewRows && slack*withTimes[k+1] < least-deviations*math.Sqrt(least) {
			return k
		}
	}
	return 0
}

// areMultiples reports whether the counts are those of chance, times k. A designed table has just one count.
func areMultiples(withTimes map[float64]float64, k float64) bool {
	var all, multiples float64
	for times, rows := range withTimes {
		if all += rows; math.Mod(times, k) == 0 {
			multiples += rows
		}
	}
	return multiples >= 0.95*all && withTimes[k] <= 0.9*all
}

// typicalTimes leans to the rows that are there most often, which drive chance; see dataset.Facts.Inflation. A few outliers do not count.
func (s *rowSample) typicalTimes() float64 {
	const outliers = 4
	var times []float64
	for _, o := range s.ordered {
		times = append(times, o.times)
	}
	slices.Sort(times)
	var squares, cubes float64
	for _, n := range times[:len(times)-outliers] {
		squares, cubes = squares+n*n, cubes+n*n*n
	}
	return value.Round(cubes/squares, 3)
}

func (s *rowSample) sharesLabels() bool {
	t, sizes, labels := labelTally{labels: map[float64]float64{}}, map[uint64]float64{}, map[uint64]int{}
	for key, o := range s.rows {
		t.labels[key.label] += o.times
		sizes[key.features] += o.times
		if labels[key.features]++; labels[key.features] == 2 {
			t.mixed++
		}
	}
	t.sizes = slices.Collect(maps.Values(sizes))
	return t.areShared()
}

// chances are how many others a row would equal, were the columns independent. They leave out a code that determines all.
type chances struct {
	inAll, inMeasurements float64
	hasCode               bool
}

// chanceOfEquals takes a category or a whole number for a code. If rows repeat very often, a fraction may be one too.
func (s *rowSample) chanceOfEquals(c *dataset.Columns, repeatOften bool) chances {
	firsts := map[uint64]int{} // a row of each distinct set of features
	for key, o := range s.rows {
		firsts[key.features] = o.row
	}
	rows := slices.Sorted(maps.Values(firsts))
	distinct := float64(len(rows))
	found, equalShares := chances{inAll: distinct / s.share, inMeasurements: distinct / s.share}, make([]float64, len(c.Features))
	determining := -1
	for i, column := range c.Features {
		counts, cursor, pairs, isCode := map[uint64]float64{}, spill.Cursor{}, 0.5, column.Kind != schema.Date
		for _, row := range rows {
			x := cursor.At(&column.Values, row)
			pairs, isCode = pairs+counts[math.Float64bits(x)], isCode && !(x != math.Trunc(x) && x == x)
			counts[math.Float64bits(x)]++
		}
		equalShares[i] = min(1, pairs/(distinct*(distinct-1)/2))
		if len(counts) == len(rows) && (determining < 0 || isCode && !found.hasCode) {
			determining, found.hasCode = i, isCode
		}
	}
	for i, column := range c.Features {
		if i == determining && (found.hasCode || repeatOften) {
			continue
		}
		if found.inAll *= equalShares[i]; column.Kind != schema.Categorical {
			found.inMeasurements *= equalShares[i]
		}
	}
	return found
}
