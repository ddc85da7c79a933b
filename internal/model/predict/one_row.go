package predict

import (
	"math/bits"
	"slices"
)

// One row alone gains nothing from the blocks: it touches each once, and waits for memory at every
// step. So for single rows the same masks are listed again by feature and bin. A row then reads each
// list from end to end, and the processor can fetch many masks at once.

// rowMasks are masks in that order.
type rowMasks struct {
	*masks
	features []rowFeature
	trees    []rowTree
	large    []int // the trees that have no masks
	values   []float64
}

// A rowTree says where a tree's leaves start, among the words and among the values.
type rowTree struct {
	block, firstValue int32
	word, shift       uint8
}

// A rowFeature is what one feature does to the blocks that test it.
type rowFeature struct {
	feature int
	uses    []blockUse
	places  []uint16 // for each bin and then each use, its mask among those of the use
	masks   []words
}

type blockUse struct{ block, firstMask int32 }

func (ms *masks) forOneRow(trees []*Tree) *rowMasks {
	byFeature := make([]rowFeature, len(ms.binnings))
	for number, b := range ms.blocks {
		for _, f := range b.features {
			byFeature[f.feature].uses = append(byFeature[f.feature].uses, blockUse{block: int32(number)})
		}
	}
	filled := make([]int, len(byFeature))
	for _, b := range ms.blocks {
		for _, f := range b.features {
			byFeature[f.feature].add(filled[f.feature], f, b.masks)
			filled[f.feature]++
		}
	}
	r := &rowMasks{masks: ms, features: slices.DeleteFunc(byFeature, func(f rowFeature) bool { return f.uses == nil })}
	for number, b := range ms.blocks {
		if b.trees == nil {
			r.large, r.trees, r.values = append(r.large, b.first), append(r.trees, rowTree{block: int32(number)}), append(r.values, 0)
		}
		for i, p := range b.trees {
			r.trees = append(r.trees, rowTree{int32(number), int32(len(r.values)), p.word, p.shift})
			r.values = append(r.values, b.values[64*int(p.word)+int(p.shift):][:len(trees[b.first+i].splits)+1]...)
		}
	}
	return r
}

func (r *rowFeature) add(use int, f blockFeature, masks []words) {
	if r.places == nil {
		r.feature, r.places = f.feature, make([]uint16, len(f.maskOf)*len(r.uses))
	}
	first, last := slices.Min(f.maskOf), slices.Max(f.maskOf)
	r.uses[use].firstMask, r.masks = int32(len(r.masks)), append(r.masks, masks[first:int(last)+1]...)
	for bin, place := range f.maskOf {
		r.places[bin*len(r.uses)+use] = place - first
	}
}

// findLeaves notes the leaves that a row can still reach in each block.
func (ms *rowMasks) findLeaves(reachable []words, bins []uint16) {
	for i := range reachable {
		reachable[i] = allLeaves
	}
	for i := range ms.features {
		f := &ms.features[i]
		applyMasks(reachable, f.uses, f.places[int(bins[f.feature])*len(f.uses):][:len(f.uses)], f.masks)
	}
}

func applyMasksPlainly(reachable []words, uses []blockUse, places []uint16, masks []words) {
	for i, use := range uses {
		own, mask := &reachable[use.block], &masks[int(use.firstMask)+int(places[i])]
		own[0], own[1], own[2], own[3] = own[0]&mask[0], own[1]&mask[1], own[2]&mask[2], own[3]&mask[3]
	}
}

// add adds every tree's answer for one row to a vote. It fetches all the answers first, as each sum waits for the one before.
func (ms *rowMasks) add(v *Vote, trees []*Tree, row []float64) {
	if v.reachable == nil {
		v.reachable, v.answers = make([]words, len(ms.blocks)), make([]float64, len(trees))
	}
	v.bins.find(ms.binnings, row, 1)
	ms.findLeaves(v.reachable, v.bins.codes)
	for i, t := range ms.trees {
		reachable := v.reachable[t.block][t.word%4] >> (t.shift % 64)
		v.answers[i] = ms.values[int(t.firstValue)+bits.OnesCount64(^reachable&(reachable-1))]
	}
	for _, large := range ms.large {
		v.answers[large] = trees[large].valueOf(row)
	}
	for score, sum := range v.sums {
		for tree := score; tree < len(trees); tree += len(v.sums) {
			sum += v.answers[tree]
		}
		v.sums[score] = sum
	}
}
