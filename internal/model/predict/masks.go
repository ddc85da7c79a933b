package predict

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// Boosted trees are small and many, so they are scored without walking them, as
// QuickScorer does (Lucchese and others, 2015). Each leaf is a bit. A split that
// sends a row to its second branch rules out the leaves of its first, and a value
// of one feature so leaves a mask of leaves in many trees at once. After ANDing
// a row's masks, a tree's lowest bit that is left is its leaf.

// words is the masks of one block of trees.
type words [4]uint64

// masks are a boosted model in that form.
type masks struct {
	// thresholds are the keys of all the model's cuts of each feature, ascending. A
	// value's bin is how many it exceeds, or its category. The last bin is NULL.
	thresholds [][]uint64
	blocks     []block
}

// A block is the next trees whose leaves fit its words, or one tree that has too many.
type block struct {
	first    int
	trees    []packed // none for such a large tree
	features []blockFeature
	masks    []words
	values   []float64 // of each bit
}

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

func (m *Model) bins(thresholds [][]uint64, feature int) int {
	return max(len(m.Features[feature].Categories), len(thresholds[feature])+1) + 1
}

func (m *Model) newMasks(scores int) *masks {
	ms := &masks{thresholds: make([][]uint64, len(m.Features))}
	for _, t := range m.Trees {
		for i := range t.splits {
			if s := &t.splits[i]; s.kind == byThreshold {
				ms.thresholds[s.feature] = append(ms.thresholds[s.feature], s.test)
			}
		}
	}
	// With very many bins, the tables would be far larger than the trees.
	const mostBins = 260
	isTooFine := make([]bool, len(m.Features))
	for feature, keys := range ms.thresholds {
		slices.Sort(keys)
		ms.thresholds[feature] = slices.Clone(slices.Compact(keys))
		isTooFine[feature] = m.bins(ms.thresholds, feature) > mostBins
	}
	fits := func(t *Tree) bool {
		return len(t.values) <= 2*64-1 && !slices.ContainsFunc(t.splits, func(s split) bool { return isTooFine[s.feature] })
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
			m.fill(&b, ms.thresholds)
		}
		ms.blocks, first = append(ms.blocks, b), first+max(1, len(b.trees))
	}
	return ms
}

// A ruling is a split, and the leaves of its first branch.
type ruling struct {
	tree   *Tree
	split  *split
	word   uint8
	leaves uint64
}

func (m *Model) fill(b *block, thresholds [][]uint64) {
	b.values = make([]float64, 64*len(words{}))
	byFeature := map[int][]ruling{}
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
			byFeature[int(s.feature)] = append(byFeature[int(s.feature)], ruling{t, s, p.word, first})
			return first | number(s.next[1])
		}
		number(t.root())
	}
	for _, feature := range slices.Sorted(maps.Keys(byFeature)) {
		f, rulings := blockFeature{feature, make([]uint16, m.bins(thresholds, feature))}, byFeature[feature]
		isCategory, keys := m.Features[feature].Kind == schema.Categorical, thresholds[feature]
		for bin := range f.maskOf {
			isNull := bin == len(f.maskOf)-1
			if bin > 0 && !isCategory && !isNull && !slices.ContainsFunc(rulings, func(r ruling) bool { return r.split.test == keys[bin-1] }) {
				f.maskOf[bin] = f.maskOf[bin-1]
				continue
			}
			mask := words{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}
			for _, r := range rulings {
				x := float64(bin)
				if isNull {
					x = math.NaN()
				}
				next, _ := r.tree.follow(r.split, x)
				isSecond := next != r.split.next[0]
				if r.split.kind == byThreshold && !isNull {
					isSecond = bin > 0 && keys[bin-1] >= r.split.test
				}
				if isSecond {
					mask[r.word] &^= r.leaves
				}
			}
			f.maskOf[bin], b.masks = uint16(len(b.masks)), append(b.masks, mask)
		}
		b.features = append(b.features, f)
	}
}

func (b *Batch) findBins(thresholds [][]uint64) {
	b.bins = slices.Grow(b.bins[:0], len(b.keys))[:len(b.keys)]
	width := len(b.model.Features)
	for _, feature := range b.model.Tested {
		isCategory, null := b.model.Features[feature].Kind == schema.Categorical, b.model.bins(thresholds, feature)-1
		for i := feature; i < b.rows*width; i += width {
			switch key := b.keys[i]; {
			case key == nullKey:
				b.bins[i] = uint32(null)
			case isCategory:
				b.bins[i] = uint32(b.values[i])
			default:
				b.bins[i] = countBelow(thresholds[feature], key)
			}
		}
	}
}

// countBelow is a binary search without jumps that could be mispredicted.
func countBelow(sorted []uint64, key uint64) uint32 {
	below := uint64(0)
	for n := uint64(len(sorted)); n > 0; n /= 2 {
		half := (n + 1) / 2
		_, isBelow := bits.Sub64(sorted[below+half-1], key, 0)
		below += half & -isBelow
	}
	return uint32(below)
}

// add is the innermost loop of scoring a boosted model. It takes a few rows
// through each step together, so that none waits for the one before.
func (b *block) add(sums []float64, bins []uint32, rows, scores, width int) {
	var room [64]words
	for first := 0; first < rows; first += len(room) {
		left := room[:min(len(room), rows-first)]
		for i := range left {
			b.findLeaves(&left[i], bins[(first+i)*width:][:width])
		}
		for _, p := range b.trees {
			p.add(sums[first*scores+int(p.score):], scores, left, (*[256]float64)(b.values))
		}
	}
}

//go:noinline
func (b *block) findLeaves(left *words, bins []uint32) {
	w, x, y, z, masks, features := ^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0), b.masks, b.features
	for i := range features {
		f := &features[i]
		mask := &masks[f.maskOf[bins[f.feature]]]
		w, x, y, z = w&mask[0], x&mask[1], y&mask[2], z&mask[3]
	}
	left[0], left[1], left[2], left[3] = w, x, y, z
}

// add adds each row's leaf to every step'th sum. Counting the bits below the
// lowest is faster on some processors than asking for its place.
//
//go:noinline
func (p packed) add(sums []float64, step int, left []words, values *[256]float64) {
	word, ours := p.word%4, ^uint64(0)<<(p.shift%64)
	for i := range left {
		leaves := left[i][word] & ours
		sums[i*step] += values[word*64+uint8(bits.OnesCount64(^leaves&(leaves-1)))]
	}
}
