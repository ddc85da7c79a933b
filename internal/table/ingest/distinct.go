package ingest

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A distinctSample stands for a column's different values without holding them
// all. It keeps those whose hashes end in so many zeros, and asks for one more
// zero whenever they get too many. So it does not depend on the order of the rows.
type distinctSample struct {
	count  int // an estimate
	values map[uint64]value.Value
	zeros  int
	words  []value.Value // a few that are neither numbers nor dates, for warnings
}

const mostSampled, enoughWords = 1 << 13, 8

// sampleDistinct skips a column that cannot have many values, and counts none in it.
func (c *rawColumn) sampleDistinct(missing []string) (s distinctSample) {
	if c.cells.Len() <= 4*mostSampled {
		return s
	}
	s.values = map[uint64]value.Value{}
	f := c.feature(schema.Categorical, missing)
	for i := range c.pool.Len() {
		s.add(&f, c.pool.At(i))
	}
	for row := 0; (c.first != pooled || c.types.Len() > 0) && row < c.cells.Len(); row++ {
		if kind := c.typeAt(row); kind != pooled && kind != value.NullType {
			s.add(&f, c.at(row))
		}
	}
	s.count = len(s.values) << s.zeros
	return s
}

// sampleRows reads every row, and also counts those that have a value.
func (c *rawColumn) sampleRows(missing []string) (s distinctSample, rows int) {
	s = distinctSample{values: map[uint64]value.Value{}, words: make([]value.Value, enoughWords)}
	f := c.feature(schema.Categorical, missing)
	for row := range c.cells.Len() {
		if v := c.at(row); !isLacking(&f, v) {
			s.add(&f, v)
			rows++
		}
	}
	s.count = len(s.values) << s.zeros
	return s, rows
}

func isLacking(f *schema.Feature, v value.Value) bool {
	return value.IsNull(v) || value.IsBlank(v) || f.IsMissing(v)
}

// roomForTexts is the memory for gathering the values and then learning their words, counted in categories.
func (s *distinctSample) roomForTexts() int {
	const timesItsBytes = 8
	bytes := 0
	for _, v := range s.values {
		bytes += len(v.Bytes())
	}
	return s.count * (2 + timesItsBytes*bytes/len(s.values)/schema.CategoryBytes)
}

func (s *distinctSample) add(f *schema.Feature, v value.Value) {
	if f.IsMissing(v) {
		return
	}
	if len(s.words) < enoughWords && isWord(v) && !slices.ContainsFunc(s.words, func(word value.Value) bool { return value.Compare(word, v) == 0 }) {
		s.words = append(s.words, value.Clone(v))
	}
	hash := value.Hash(v)
	if bits.TrailingZeros64(hash) < s.zeros {
		return
	}
	if _, found := s.values[hash]; !found {
		s.values[hash] = value.Clone(value.Shortened(v, 100))
	}
	for len(s.values) > mostSampled {
		s.zeros++
		maps.DeleteFunc(s.values, func(hash uint64, _ value.Value) bool { return bits.TrailingZeros64(hash) < s.zeros })
	}
}

// surelyNames reports whether, beyond the estimate's error, the values are more than half of that many rows.
func (s *distinctSample) surelyNames(rows int) bool { return float64(s.count) > 0.56*float64(rows) }

// categories are enough for a warning to judge the column by.
func (s *distinctSample) categories() []value.Value {
	values := slices.Collect(maps.Values(s.values))
	if len(s.words) < enoughWords { // so they are all, and not just the first that were met
		values = append(values, s.words...)
	}
	slices.SortFunc(values, value.Compare)
	return slices.CompactFunc(values, func(a, b value.Value) bool { return value.Compare(a, b) == 0 })
}
