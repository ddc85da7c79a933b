package data

import (
	"maps"
	"math/bits"
	"slices"
)

// A distinctSample stands for a column's different values without holding them
// all. It keeps those whose hashes end in so many zeros, and asks for one more
// zero whenever they get too many. So it does not depend on the order of the rows.
type distinctSample struct {
	count  int // an estimate
	values map[uint64]Value
	zeros  int
	words  []Value // a few that are neither numbers nor dates, for warnings
}

const mostSampled, enoughWords = 1 << 13, 8

// sampleDistinct skips a column that cannot have many values, and counts none in it.
func (c *rawColumn) sampleDistinct(missing []string) (s distinctSample) {
	if c.cells.Len() <= 4*mostSampled {
		return s
	}
	s.values = map[uint64]Value{}
	f := c.feature(Categorical, missing)
	for i := range c.pool.length {
		s.add(&f, c.pool.at(i))
	}
	for row := 0; (c.first != pooled || c.types.Len() > 0) && row < c.cells.Len(); row++ {
		if kind := c.typeAt(row); kind != pooled && kind != NullType {
			s.add(&f, c.at(row))
		}
	}
	s.count = len(s.values) << s.zeros
	return s
}

func (s *distinctSample) add(f *Feature, v Value) {
	if f.isMissing(v) {
		return
	}
	if len(s.words) < enoughWords && isWord(v) && !slices.ContainsFunc(s.words, func(word Value) bool { return Compare(word, v) == 0 }) {
		s.words = append(s.words, Clone(v))
	}
	key := numberKey(v)
	hash := Mix(key.kind, key.bits)
	for _, b := range v.bytes {
		hash = (hash ^ uint64(b)) * 0x100000001b3 // FNV-1a
	}
	if hash = Mix(hash, 0); bits.TrailingZeros64(hash) < s.zeros {
		return
	}
	if _, found := s.values[hash]; !found {
		v.bytes = v.bytes[:min(len(v.bytes), 100)]
		s.values[hash] = Clone(v)
	}
	for len(s.values) > mostSampled {
		s.zeros++
		maps.DeleteFunc(s.values, func(hash uint64, _ Value) bool { return bits.TrailingZeros64(hash) < s.zeros })
	}
}

// surelyNames reports whether, beyond the estimate's error, the values are more than half of that many rows.
func (s *distinctSample) surelyNames(rows int) bool { return float64(s.count) > 0.56*float64(rows) }

// categories are enough for a warning to judge the column by.
func (s *distinctSample) categories() []Value {
	values := slices.Collect(maps.Values(s.values))
	if len(s.words) < enoughWords { // so they are all, and not just the first that were met
		values = append(values, s.words...)
	}
	slices.SortFunc(values, Compare)
	return slices.CompactFunc(values, func(a, b Value) bool { return Compare(a, b) == 0 })
}
