package forecast

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A table is taken for series unasked if a few columns tell the rows of each time apart, and the usual series is long.
const (
	mostKeys, mostCandidates = 4, 12
	fewSteps                 = 20
	// mostRepeats is the share of the rows that may repeat a series' time, as the hour does when clocks go back.
	mostRepeats = 0.01
)

// findKeys returns the fewest columns that tell apart the rows of a few times. Of several such sets it takes
// the one with the fewest values, as a price may differ between stores too, but also changes.
func findKeys(rows *ingest.Result, times []float64) (keys []int, areFound bool) {
	if float64(rows.Len()-len(times)) <= mostRepeats*float64(rows.Len()) {
		return nil, true
	}
	sample := sampleTimes(rows, times)
	var candidates []int
	values := map[int]int{}
	for i, column := range rows.Features {
		use := rows.Uses[i]
		mayName := use.HasStatistics && (column.Kind == schema.Categorical || !slices.ContainsFunc(sample.cells[i], isFraction))
		if values[i], _ = sample.count([]int{i}, math.MaxInt); mayName && values[i] > 1 && values[i] <= 2*sample.mostAtOnce {
			candidates = append(candidates, i)
		}
	}
	// Names and codes come before plain numbers, and then the columns that tell most apart.
	rank := func(i int) int {
		return int(value.Bool(rows.Features[i].Kind != schema.Categorical).Int())<<32 - values[i]
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return rank(a) - rank(b) })
	candidates = candidates[:min(len(candidates), mostCandidates)]

	fewest := 2*sample.mostAtOnce + 1
	for size := 1; size <= mostKeys && keys == nil; size++ {
		for set := range uint(1) << len(candidates) {
			if bits.OnesCount(set) != size {
				continue
			}
			var tried []int
			for bit, column := range candidates {
				if set>>bit&1 == 1 {
					tried = append(tried, column)
				}
			}
			if count, isUnique := sample.count(tried, int(mostRepeats*float64(len(sample.times)))); isUnique && count < fewest {
				keys, fewest = tried, count
			}
		}
	}
	slices.Sort(keys)
	return keys, keys != nil
}

func isFraction(x float64) bool { return x != math.Trunc(x) && !math.IsNaN(x) }

// A timeSample is all rows of a few times.
type timeSample struct {
	times      []float64
	cells      [][]float64 // by column
	mostAtOnce int         // rows of one time
}

func sampleTimes(rows *ingest.Result, times []float64) *timeSample {
	const fewTimes, mostTimes, usualRows = 4, 50, 2000
	n, rowsAt := max(fewTimes, min(mostTimes, usualRows*len(times)/rows.Len())), map[float64]int{}
	for i := range n {
		rowsAt[times[(len(times)-1)*(i+1)/n]] = 0
	}
	s := new(timeSample)
	var places []int32
	for first, cells := range rows.Time.Values.All() {
		for i, x := range cells {
			if count, isSampled := rowsAt[x]; isSampled {
				rowsAt[x], s.mostAtOnce = count+1, max(s.mostAtOnce, count+1)
				s.times, places = append(s.times, x), append(places, int32(first+i))
			}
		}
	}
	for _, column := range rows.Features {
		var cells []float64
		for _, chunk := range column.At(places).Values.All() {
			cells = append(cells, chunk...)
		}
		s.cells = append(s.cells, cells)
	}
	return s
}

// count returns how many series some columns make. It gives up once more than that many rows repeat a series' time.
func (s *timeSample) count(columns []int, repeats int) (count int, isUnique bool) {
	keys, cells := map[uint64]bool{}, map[uint64]bool{}
	for row, time := range s.times {
		key := uint64(0)
		for _, column := range columns {
			key = ints.Mix(key, math.Float64bits(s.cells[column][row]))
		}
		keys[key], cells[ints.Mix(key, math.Float64bits(time))] = true, true
		if row+1-len(cells) > repeats {
			return len(keys), false
		}
	}
	return len(keys), true
}

// asKey returns a column of names or numbers as categories. If they are few enough for the trees, it also has one for all others.
func asKey(column *dataset.Column) (*dataset.Column, ingest.Use) {
	key := *column
	if key.Kind != schema.Categorical {
		numbers := distinctNumbers(&column.Values)
		for _, x := range numbers {
			key.Categories = append(key.Categories, value.Int(int64(x)))
		}
		key.Kind, key.Traits = schema.Categorical, key.Traits&^schema.ZeroOne|schema.Numbered
		key.Values = *column.Values.Map(column.Values.NewSibling(), func(x float64) float64 {
			if code, isKnown := slices.BinarySearch(numbers, x); isKnown {
				return float64(code)
			}
			return math.NaN()
		})
		key.Prepare()
	}
	use := ingest.Use{OfSeries: true, IsListed: true, IsFeature: len(key.Categories) < options.UsualBins}
	if use.IsFeature {
		key.Feature, _ = schema.Pooling{Most: options.UsualBins}.Pool(&key.Feature, make([]int, len(key.Categories)))
	}
	return &key, use
}
