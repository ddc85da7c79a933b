package model

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// Section E holds all of a boosted model's trees, in about a fifth of the bytes that sections T would take.
// It loses nothing. It leaves out what follows from the rest: a split's second condition, an inner node's
// support, the bytes that are 0 in every number of a kind, and the thresholds that an earlier split had.

// mostCompactCodes bounds the categories of a feature that is tested there, as a reader lists them all for a few bytes.
const mostCompactCodes = 256

// A threshold is a cut that several splits may share.
type threshold struct {
	at     float64
	digits uint8
}

// widths say how many leading bytes of a float64 are stored. The others are 0.
type widths struct {
	leaf, gain int
	inner      int // 0 where each inner node's value is the mean of its branches'
}

func bytesOf(x float64) int { return 8 - bits.TrailingZeros64(math.Float64bits(x))/8 }

// A compactLayout is what section E starts with.
type compactLayout struct {
	widths
	thresholds [][]threshold // of each feature, ascending
}

// compactLayoutOf reports false for trees that the section cannot hold.
func compactLayoutOf(m *Model) (layout compactLayout, fits bool) {
	if _, isBoosted := AsBoosted(m.Kind); !isBoosted {
		return layout, false
	}
	layout.leaf, layout.gain = 1, 1
	thresholds, areMeans := make([]map[threshold]bool, len(m.Features)), true
	for _, t := range m.Trees {
		for i := range t {
			n := &t[i]
			if n.Impurity != 0 || !n.IsLeaf() && !t.isCompact(i, &m.Features[n.Feature]) {
				return layout, false
			} else if n.IsLeaf() {
				layout.leaf = max(layout.leaf, bytesOf(n.Value))
				continue
			}
			layout.gain, layout.inner = max(layout.gain, bytesOf(n.Gain)), max(layout.inner, 1, bytesOf(n.Value))
			areMeans = areMeans && n.Value == t.meanOfBranches(i)
			if first := &t[i+1].When; first.HasHigh() {
				if thresholds[n.Feature] == nil {
					thresholds[n.Feature] = map[threshold]bool{}
				}
				thresholds[n.Feature][threshold{first.High + 0, first.Digits}] = true
			}
		}
	}
	if areMeans {
		layout.inner = 0
	}
	for _, set := range thresholds {
		layout.thresholds = append(layout.thresholds, slices.SortedFunc(maps.Keys(set), compareThresholds))
	}
	return layout, true
}

func compareThresholds(a, b threshold) int {
	return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.digits, b.digits))
}

func (t Tree) isCompact(node int, f *schema.Feature) bool {
	first, second := &t[node+1], &t[t[node+1].End]
	return t[node].Support == first.Support+second.Support && first.When.Digits == second.When.Digits &&
		len(f.Categories) <= mostCompactCodes && (first.When.HasHigh() || !second.When.HasNumbers())
}

func (w *writer) leading(x float64, bytes int) {
	*w = binary.BigEndian.AppendUint64(*w, math.Float64bits(x))[:len(*w)+bytes]
}

func (w *writer) compactTrees(m *Model, layout compactLayout) {
	w.count(layout.leaf)
	w.count(layout.gain)
	w.count(layout.inner)
	for _, own := range layout.thresholds {
		writeList(w, own, func(t threshold) {
			w.number(t.at)
			w.count(int(t.digits))
		})
	}
	writeList(w, m.Trees, func(t Tree) {
		for i := range t {
			n := &t[i]
			w.count(int(n.Feature) + 1)
			if n.IsLeaf() {
				w.number(n.Support)
				w.leading(n.Value, layout.leaf)
				continue
			}
			w.compactSplit(&m.Features[n.Feature], layout.thresholds[n.Feature], &t[i+1].When, &t[t[i+1].End].When)
			w.leading(n.Gain, layout.gain)
			w.leading(n.Value, layout.inner)
		}
	})
}

// compactSplit starts with a count, whose lowest bit says that NULL takes the first branch.
func (w *writer) compactSplit(f *schema.Feature, thresholds []threshold, first, second *Condition) {
	nullFirst, codes := 0, first.Codes // those of the branch without NULL
	if first.Null {
		nullFirst, codes = 1, second.Codes
	}
	switch bitsetBytes := (len(f.Categories) + 7) / 8; {
	case first.HasHigh():
		place, _ := slices.BinarySearchFunc(thresholds, threshold{first.High, first.Digits}, compareThresholds)
		w.count((place+1)<<1 | nullFirst)
	case f.Kind != schema.Categorical:
		w.count(nullFirst)
	case len(codes) < bitsetBytes:
		w.count(len(codes)<<1 | nullFirst)
		last := int32(None)
		for _, code := range codes {
			w.count(int(code - last - 1))
			last = code
		}
	default:
		w.count(nullFirst)
		bitset := make([]byte, bitsetBytes)
		for _, code := range codes {
			bitset[code/8] |= 1 << (code % 8)
		}
		*w = append(*w, bitset...)
	}
}
