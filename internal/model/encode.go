package model

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// The stored format, which docs/contributing/model-format.md describes byte by byte.
const (
	magic         = "\x89DTREE"
	formatVersion = 1

	// HeaderSize covers the magic, the version and the digest of the rest.
	HeaderSize = len(magic) + 2 + sha256.Size

	// MaxSize is the largest model, just under SQLite's limit for a BLOB.
	MaxSize = 999_000_000
)

// Section tags. A reader must know a capital, and may skip a small letter.
const (
	specSection         = 'S'
	readingSection      = 'R'
	derivedSection      = 'D'
	forecastSection     = 'F'
	relatedSection      = 'L'
	boostSection        = 'B'
	smoothSection       = 'H'
	combineSection      = 'C'
	treeSection         = 'T'
	compactSection      = 'E'
	profileSection      = 'q'
	exactProfileSection = 'p' // whose fingerprint hashes every digit of a number
	withheldSection     = 'w'
	rangesSection       = 'n'
	cardSection         = 'k'
	reportSection       = 'r'
)

// Flags that open a condition.
const (
	hasNull = 1 << iota
	hasLow
	hasHigh
	hasNumbers
	hasCodes
)

// Encode writes the model. Equal models are equal bytes.
func (m *Model) Encode() ([]byte, error) {
	report, err := value.Marshal(m.Report)
	if err != nil {
		return nil, err
	}
	out := writer(binary.LittleEndian.AppendUint16([]byte(magic), formatVersion))
	out = append(out, make([]byte, sha256.Size)...)
	const usualNodeBytes = 32
	nodes := 0
	for _, t := range m.Trees {
		nodes += len(t)
	}
	out = slices.Grow(out, min(MaxSize, len(report)+usualNodeBytes*nodes))
	out.section(specSection, func() {
		out.feature(&m.Label)
		writeList(&out, m.Columns(), func(f schema.Feature) { out.feature(&f) })
	})
	if m.needsReadings() {
		out.section(readingSection, func() { out.readings(m.Header) })
	}
	derivations := schema.Derivations(m.Features, ints.UpTo(len(m.Features)))
	if m.Forecast != nil {
		derivations = derivations[:len(derivations)-1]
	}
	if len(derivations) > 0 {
		out.section(derivedSection, func() { out.derivations(m.Header, derivations) })
	}
	if m.Forecast != nil {
		out.section(forecastSection, func() { out.forecast(m.Forecast) })
	}
	if m.Related != nil {
		plan, err := value.Marshal(m.Related)
		if err != nil {
			return nil, err
		}
		out.section(relatedSection, func() { out = append(out, plan...) })
	}
	if withheld := m.withheldParts(); len(withheld) > 0 {
		out.section(withheldSection, func() { writeList(&out, withheld, out.count) })
	}
	if b, isBoosted := AsBoosted(m.Kind); isBoosted {
		out.section(boostSection, func() {
			out.count(int(b.Link))
			out.numbers(b.Start)
		})
	}
	if m.Smooth > 0 {
		out.section(smoothSection, func() { out.number(m.Smooth) })
	}
	out.section(combineSection, func() {
		out.count(m.Kind.code())
		out.number(m.Scale)
		out.numbers(m.ClassWeights)
	})
	if layout, fits := compactLayoutOf(m); fits {
		out.section(compactSection, func() { out.compactTrees(m, layout) })
	} else {
		for i := 0; i < len(m.Trees) && len(out) <= MaxSize; i++ {
			out.section(treeSection, func() { out.tree(m.Trees[i], m.Kind.HasValues(m.Header)) })
		}
	}
	if _, isCard := m.Kind.(Scorecard); isCard {
		out.section(cardSection, func() {})
	}
	if m.Ranges != nil {
		out.section(rangesSection, func() { out.ranges(m.Ranges) })
	}
	if m.Profile != nil && m.Profile.IsExact {
		out.section(exactProfileSection, func() { out.profile(m.Profile) })
	} else if m.Profile != nil {
		out.section(profileSection, func() { out.profile(m.Profile) })
	}
	out.section(reportSection, func() { out = append(out, report...) })
	if len(out) > MaxSize {
		return nil, fmt.Errorf(`the model is larger than the limit of %d MB; lower "trees" or "max_depth", or raise "min_leaf"`, MaxSize/1_000_000)
	}
	digest := sha256.Sum256(out[HeaderSize:])
	copy(out[HeaderSize-sha256.Size:], digest[:])
	return out, nil
}

type writer []byte

func (w *writer) section(tag byte, body func()) {
	*w = append(*w, tag, 0, 0, 0, 0)
	start := len(*w)
	body()
	binary.LittleEndian.PutUint32((*w)[start-4:], uint32(len(*w)-start))
}

func (w *writer) count(n int) { *w = binary.AppendUvarint(*w, uint64(n)) }

// number spares the eight bytes of a float for the whole counts that most are.
func (w *writer) number(x float64) {
	if x == math.Trunc(x) && 0 <= x && x < 1<<30 {
		w.count(int(x) + 1)
		return
	}
	*w = binary.LittleEndian.AppendUint64(append(*w, 0), math.Float64bits(x))
}

func writeList[T any](w *writer, list []T, item func(T)) {
	w.count(len(list))
	for _, each := range list {
		item(each)
	}
}

func (w *writer) numbers(list []float64) { writeList(w, list, w.number) }
func (w *writer) single(x float32)       { *w = binary.LittleEndian.AppendUint32(*w, math.Float32bits(x)) }
func (w *writer) flag(isSet bool)        { w.count(int(value.Bool(isSet).Int())) }
func (w *writer) text(s string)          { w.bytes([]byte(s)) }

func (w *writer) bytes(b []byte) {
	w.count(len(b))
	*w = append(*w, b...)
}

func (w *writer) value(v value.Value) {
	w.count(int(v.Type()))
	switch v.Type() {
	case value.IntType:
		*w = binary.AppendVarint(*w, v.Int())
	case value.FloatType:
		w.number(v.Float())
	default:
		w.bytes(v.Bytes())
	}
}

func (w *writer) feature(f *schema.Feature) {
	w.text(f.Name)
	w.count(int(f.Kind))
	w.count(int(f.Traits & specTraits))
	writeList(w, f.Categories, w.value)
	writeList(w, f.Missing, w.text)
	w.numbers(f.Cuts)
}

func (w *writer) tree(t Tree, hasValues bool) {
	w.count(len(t))
	for i := range t {
		n := &t[i]
		if i > 0 {
			w.count(i - int(n.Parent))
			w.condition(&n.When)
		}
		w.count(int(n.Feature) + 1)
		if !n.IsLeaf() {
			w.number(n.Gain)
		}
		w.number(n.Impurity)
		w.number(n.Support)
		if hasValues {
			w.number(n.Value)
			continue
		}
		w.count(int(n.Class))
		w.count(len(n.Counts))
		for _, count := range n.Counts {
			w.count(int(count.Class))
			w.number(count.Support)
		}
	}
}

func (w *writer) condition(c *Condition) {
	flags := 0
	for bit, isSet := range [...]bool{c.Null, c.HasLow(), c.HasHigh(), c.HasNumbers(), len(c.Codes) > 0} {
		if isSet {
			flags |= 1 << bit
		}
	}
	w.count(flags)
	if c.HasLow() {
		w.number(c.Low)
	}
	if c.HasHigh() {
		w.number(c.High)
	}
	if c.HasNumbers() {
		w.count(int(c.Digits))
	}
	if len(c.Codes) > 0 {
		w.count(len(c.Codes))
		for _, code := range c.Codes {
			w.count(int(code))
		}
	}
}
