package profile

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Each row has a hash of its label and all its columns. The sum of those knows the whole table, in any
// order. The rows with the lowest hashes are a random sample that any other table draws alike, so a few
// of them show how far two tables overlap. The hashes are part of the stored format.

// A Fingerprint knows the training rows, without holding them.
type Fingerprint struct {
	Sum uint64
	// IsExact says that numbers were hashed with all their digits, as version 1.2 did.
	IsExact bool
	// The sample is the rows whose hash is at most Limit.
	Limit   uint64
	Sampled int      // its rows
	Pairs   int      // its hashes that two rows have
	Singles []uint32 // the low halves of those that one row has, or copies of it, ascending
}

// HashOf is for an encoded number or date, and for NULL.
func (f *Fingerprint) HashOf(x float64) uint64 {
	if math.IsNaN(x) {
		return 1
	}
	return math.Float64bits(f.Rounded(x) + 0)
}

// MixIn mixes the hash of each number into that of its row. It spares the usual numbers a call.
func (f *Fingerprint) MixIn(hashes []uint64, numbers []float64) {
	for i, x := range numbers {
		if size := math.Abs(x); !f.IsExact && size < floatsEnd && (size >= leastFloat || size == 0) { // as in Rounded
			hashes[i] = ints.Mix(hashes[i], math.Float64bits(float64(float32(x))+0))
		} else {
			hashes[i] = ints.Mix(hashes[i], f.HashOf(x))
		}
	}
}

const (
	floatsEnd, digitsEnd = 1 << 24, 1e15 // of the whole numbers that a 4-byte float, and 15 digits, hold
	leastFloat           = 1e-37         // that a 4-byte float holds with all its digits
)

// Rounded drops the digits that a number may lose in a file or a 4-byte float. Dates and ids keep all of their whole part.
func (f *Fingerprint) Rounded(x float64) float64 {
	switch size := math.Abs(x); {
	case f.IsExact || size > math.MaxFloat32 || size < leastFloat:
		return x
	case floatsEnd <= size && size < digitsEnd:
		return math.Round(x)
	}
	return float64(float32(x))
}

// HashOfCell is for a class or a category, and for the number that is a label.
func (f *Fingerprint) HashOfCell(v value.Value) uint64 {
	if v.Type() == value.FloatType {
		v = value.Float(f.Rounded(v.Float()))
	}
	return value.Hash(v)
}

// A Matcher counts how many of some other rows are training rows.
type Matcher struct {
	*Fingerprint
	features       []schema.Feature
	sum            uint64
	sampled, known int
}

// NewMatcher starts on rows that have all of a model's plain columns.
func (f *Fingerprint) NewMatcher(columns []schema.Feature) *Matcher {
	return &Matcher{Fingerprint: f, features: columns}
}

// Add takes a row's class or number, and its columns.
func (m *Matcher) Add(label value.Value, cells []value.Value) {
	hash := m.HashOfCell(label)
	for i := range cells {
		hash = ints.Mix(hash, m.hashIn(&m.features[i], cells[i]))
	}
	m.sum += hash
	if hash <= m.Limit {
		m.sampled++
		if _, isKnown := slices.BinarySearch(m.Singles, uint32(hash)); isKnown {
			m.known++
		}
	}
}

func (m *Matcher) hashIn(f *schema.Feature, cell value.Value) uint64 {
	x, err := f.Encode(cell)
	if err == nil && (f.Kind != schema.Categorical || math.IsNaN(x)) {
		return m.HashOf(x)
	}
	if n, isNumber := value.AsNumber(cell); isNumber && f.Traits.Has(schema.Numbered) {
		return value.Hash(n)
	}
	return m.HashOfCell(cell)
}

// AreSame reports whether the rows were exactly the training rows.
func (m *Matcher) AreSame() bool { return m.sum == m.Sum }

// Shared estimates the share of the rows that are training rows. It is 0 unless they are more than chance
// explains, since a table of few values has equal rows in any two samples.
func (m *Matcher) Shared() float64 {
	const fewest, deviations = 3, 4
	rows, singles := float64(m.sampled), float64(len(m.Singles))/float64(m.Sampled)
	byChance := 2 * float64(m.Pairs) / float64(m.Sampled) // that a fresh row equals a single one, after Good and Turing
	// Both the count of pairs and that of known rows are subject to luck.
	luck := math.Sqrt(rows*byChance + 4*float64(m.Pairs+1)*math.Pow(rows/float64(m.Sampled), 2))
	excess := float64(m.known) - rows*byChance
	if excess < max(fewest, deviations*luck) {
		return 0
	}
	return min(1, excess/rows/max(0, singles-byChance))
}
