package predict

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/bucket"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// Boosted trees are small and many, so they are scored without walking them, as
// QuickScorer does (Lucchese and others, 2015). Each leaf is a bit. A split that
// sends a row to its second branch rules out the leaves of its first, and a value
// of one feature so leaves a mask of leaves in many trees at once. After ANDing
// a row's masks, a tree's lowest bit that is left is its leaf.

// words is the masks of one block of trees.
type words [4]uint64

var allLeaves = words{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}

// masks are a boosted model in that form.
type masks struct {
	binnings      []binning // of each feature
	blocks        []block
	hasLargeTrees bool
}

// A binning gives a feature's values their bins: a category's is its index, and a number's is
// how many of the model's thresholds it exceeds. It is zero for a feature that is not tested, or has too many bins.
type binning struct {
	isCategory bool
	thresholds []uint64 // their keys, ascending
	finder     *bucket.Finder
	null       uint16 // the last bin
}

func (b *binning) exists() bool { return b.null > 0 }

// A block is the next trees whose leaves fit its words, or one tree that has too many.
type block struct {
	first    int
	trees    []packed // none for such a large tree
	features []blockFeature
	masks    []words
	values   *leafValues
}

// leafValues has the value of each bit of some words.
type leafValues [64 * len(words{})]float64

// packed says where a tree's leaves start.
type packed struct {
	word, shift uint8
	score       uint16
}

// A blockFeature gives the mask of each of a feature's bins. Most bins share
// one, as a block has few cuts, and so the block stays in the nearest cache.
type blockFeature struct {
	feature int
	maskOf  []uint16
}

func (m *Model) newBinnings() []binning {
	thresholds := make([][]uint64, len(m.Features))
	for _, t := range m.Trees {
		for i := range t.splits {
			if s := &t.splits[i]; s.kind == byThreshold {
				thresholds[s.feature] = append(thresholds[s.feature], s.test)
			}
		}
	}
	const mostBins = 260 // with more, the tables would be far larger than the trees
	binnings := make([]binning, len(m.Features))
	for _, feature := range m.Tested {
		slices.Sort(thresholds[feature])
		keys := slices.Clone(slices.Compact(thresholds[feature]))
		null := max(len(m.Features[feature].Categories), len(keys)+1)
		if null >= mostBins {
			continue
		}
		b := binning{isCategory: m.Features[feature].Kind == schema.Categorical, thresholds: keys, null: uint16(null)}
		if !b.isCategory {
			tops := make([]float64, len(keys))
			for i, key := range keys {
				tops[i] = ints.FromOrderedBits(key)
			}
			b.finder = bucket.NewFinder(tops)
		}
		binnings[feature] = b
	}
	return binnings
}

func (m *Model) newMasks(scores int) *masks {
	ms := &masks{binnings: m.newBinnings()}
	fits := func(t *Tree) bool {
		return len(t.values) <= 2*64-1 && !slices.ContainsFunc(t.splits, func(s split) bool { return !ms.binnings[s.feature].exists() })
	}
	for first := 0; first < len(m.Trees); {
		b, word, used := block{first: first}, 0, 0
		for i := first; i < len(m.Trees) && fits(m.Trees[i]); i++ {
			leaves := len(m.Trees[i].splits) + 1
			if used+leaves > 64 {
				word, used = word+1, 0
			}
			if word == len(words{}) {
				break
			}
			b.trees, used = append(b.trees, packed{uint8(word), uint8(used), uint16(i % scores)}), used+leaves
		}
		if b.trees != nil {
			m.fill(&b, ms.binnings)
		} else {
			ms.hasLargeTrees = true
		}
		ms.blocks, first = append(ms.blocks, b), first+max(1, len(b.trees))
	}
	return ms
}

// A splitMask is a split, and the leaves of its first branch.
type splitMask struct {
	tree   *Tree
	split  *split
	word   uint8
	leaves uint64
}

func (m *Model) fill(b *block, binnings []binning) {
	b.values = new(leafValues)
	byFeature := map[int][]splitMask{}
	for i, p := range b.trees {
		t, next := m.Trees[b.first+i], p.shift
		var number func(at Place) (leaves uint64)
		number = func(at Place) uint64 {
			if at < 0 {
				b.values[64*int(p.word)+int(next)] = t.values[^at]
				next++
				return 1 << (next - 1)
			}
			s := &t.splits[at]
			first := number(s.next[0])
			byFeature[int(s.feature)] = append(byFeature[int(s.feature)], splitMask{t, s, p.word, first})
			return first | number(s.next[1])
		}
		number(t.root())
	}
	for _, feature := range slices.Sorted(maps.Keys(byFeature)) {
		f := blockFeature{feature, make([]uint16, binnings[feature].null+1)}
		numbers := f.maskOf[:len(f.maskOf)-1]
		if binnings[feature].isCategory {
			for code := range numbers {
				numbers[code] = b.keep(maskOf(byFeature[feature], float64(code)))
			}
		} else {
			b.fillThresholds(numbers, byFeature[feature], binnings[feature].thresholds)
		}
		f.maskOf[len(numbers)] = b.keep(maskOf(byFeature[feature], math.NaN()))
		b.features = append(b.features, f)
	}
}

// keep gives the place of a mask, which it adds unless it is one of the last few.
func (b *block) keep(mask words) uint16 {
	const lookBack = 8
	recent := max(0, len(b.masks)-lookBack)
	if i := slices.Index(b.masks[recent:], mask); i >= 0 {
		return uint16(recent + i)
	}
	b.masks = append(b.masks, mask)
	return uint16(len(b.masks) - 1)
}

// maskOf is the leaves that a row with this value can still reach.
func maskOf(splitMasks []splitMask, x float64) words {
	mask := allLeaves
	for _, r := range splitMasks {
		if next, _ := r.tree.follow(r.split, x); next != r.split.next[0] {
			mask[r.word] &^= r.leaves
		}
	}
	return mask
}

// fillThresholds starts below all of a number's thresholds, and rules out more leaves at each that it passes.
func (b *block) fillThresholds(ofBin []uint16, splitMasks []splitMask, keys []uint64) {
	mask := maskOf(splitMasks, -math.MaxFloat64)
	splitMasks = slices.DeleteFunc(slices.Clone(splitMasks), func(r splitMask) bool { return r.split.kind != byThreshold })
	slices.SortFunc(splitMasks, func(a, b splitMask) int { return cmp.Compare(a.split.test, b.split.test) })
	place := b.keep(mask)
	for bin := range ofBin {
		for ; bin > 0 && len(splitMasks) > 0 && splitMasks[0].split.test == keys[bin-1]; splitMasks = splitMasks[1:] {
			mask[splitMasks[0].word] &^= splitMasks[0].leaves
			place = b.keep(mask)
		}
		ofBin[bin] = place
	}
}
