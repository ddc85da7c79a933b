// Package bucket finds the bins of many numbers.
//
// A binary search would wait for memory and mispredict at each step. So a Finder parts the range of the bins'
// upper bounds, their tops, into equal buckets. Most hold one top or none, so one comparison finishes the search.
package bucket

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
)

// A Finder knows some bins. A number lies in the first bin whose top it does not exceed; the last has no top.
// It is safe to share.
type Finder struct {
	tops          []float64 // and then +Inf
	keys          []uint64  // the ordered bits of the tops
	origin, scale float64   // that turn a number into its bucket
	buckets       []span
}

// A span is the first and the last bin that a number may lie in.
type span struct{ first, last uint16 }

const fewTops, bucketsPerTop = 4, 8

// NewFinder takes at most 65,535 ascending tops.
func NewFinder(tops []float64) *Finder {
	f := &Finder{tops: append(slices.Clone(tops), math.Inf(1)), keys: make([]uint64, len(tops))}
	for i, top := range tops {
		f.keys[i] = ints.OrderedBits(top + 0) // as −0 has other bits
	}
	if len(tops) <= fewTops {
		return f
	}
	// The buckets reach past the outer tops, so that few numbers lie outside and the test for that is predicted.
	buckets, width := min(bucketsPerTop*len(tops), 1<<16), tops[len(tops)-1]-tops[0]
	margin := width * 4 / float64(len(tops))
	f.origin, f.scale = tops[0]-margin, float64(buckets)/(width+2*margin)
	f.buckets = make([]span, buckets)
	bin := 0
	for i := range f.buckets {
		f.buckets[i].first = uint16(bin)
		for bin < len(tops) && (tops[bin]-f.origin)*f.scale < float64(i+1) {
			bin++
		}
		f.buckets[i].last = uint16(bin)
	}
	if !(0 < f.scale && f.scale <= math.MaxFloat64) {
		f.buckets = nil
	}
	return f
}

// Find fills bins with those of the first number and of every stride-th after it. NaN gets the bin null.
func (f *Finder) Find(bins []uint16, numbers []float64, stride int, null uint16) {
	if len(f.keys) <= fewTops {
		f.compareWithEach(bins, numbers, stride, null)
		return
	}
	tops, buckets, origin, scale, end := f.tops, f.buckets, f.origin, f.scale, float64(len(f.buckets))
	for i := range bins {
		x, within := numbers[i*stride], span{0, uint16(len(tops) - 1)}
		if place := (x - origin) * scale; place >= 0 && place < end {
			if within = buckets[int(place)]; within.last-within.first <= 1 {
				bin := within.first
				if x > tops[bin] {
					bin++
				}
				bins[i] = bin
				continue
			}
		}
		if bins[i] = null; x == x {
			bins[i] = within.first + countBelow(f.keys[within.first:within.last], ints.OrderedBits(x+0))
		}
	}
}

// compareWithEach is Find for a few tops.
func (f *Finder) compareWithEach(bins []uint16, numbers []float64, stride int, null uint16) {
	tops := f.tops[:len(f.keys)]
	for i := range bins {
		x, bin := numbers[i*stride], uint16(0)
		for _, top := range tops {
			if x > top {
				bin++
			}
		}
		if x != x {
			bin = null
		}
		bins[i] = bin
	}
}

// countBelow is a binary search without jumps that could be mispredicted.
func countBelow(sorted []uint64, key uint64) uint16 {
	below := uint64(0)
	for n := uint64(len(sorted)); n > 0; n /= 2 {
		half := (n + 1) / 2
		_, isBelow := bits.Sub64(sorted[below+half-1], key, 0)
		below += half & -isBelow
	}
	return uint16(below)
}
