// Package bucket finds the bins of many numbers.
//
// A binary search would wait for memory and mispredict at each step. So a Finder parts the range of the
// bins' tops into equal buckets, most of which hold one top or none, and one comparison finishes the search.
package bucket

import (
	"math"
	"slices"
)

// A Finder knows some bins. A number lies in the first bin whose top it does not exceed; the last has no top.
type Finder struct {
	tops          []float64 // and then +Inf
	origin, scale float64   // that turn a number into its bucket
	firstBin      []uint16  // of each bucket, and then the last bin
}

const bucketsPerTop = 8

// NewFinder takes at most 65,535 ascending tops.
func NewFinder(tops []float64) *Finder {
	buckets := min(bucketsPerTop*len(tops), 1<<16) + 1
	f := &Finder{tops: make([]float64, 0, len(tops)+1), firstBin: make([]uint16, buckets+1)}
	if n := len(tops); n > 1 {
		if scale := float64(buckets-1) / (tops[n-1] - tops[0]); 0 < scale && scale <= math.MaxFloat64 {
			f.origin, f.scale = tops[0], scale
		}
	}
	for _, top := range tops {
		bucket := 0
		if f.scale > 0 {
			bucket = clamp(int((top-f.origin)*f.scale), buckets-1)
		}
		f.firstBin[bucket+1]++
		f.tops = append(f.tops, top+0) // which is never −0
	}
	for i := range buckets {
		f.firstBin[i+1] += f.firstBin[i]
	}
	f.tops = append(f.tops, math.Inf(1))
	return f
}

// clamp is min(max(n, 0), most) without a jump, which would often be mispredicted.
func clamp(n, most int) int {
	excess := n&^(n>>63) - most
	return most + excess&(excess>>63)
}

// Find fills bins with those of the first number and of every stride-th after it. NaN gets the bin null.
func (f *Finder) Find(bins []uint16, numbers []float64, stride int, null uint16) {
	tops, firstBin, origin, scale := f.tops, f.firstBin, f.origin, f.scale
	for i := range bins {
		x := numbers[i*stride]
		if place := (x - origin) * scale; math.Abs(place) < 1<<30 {
			bucket := clamp(int(place), len(firstBin)-2)
			if bin, end := firstBin[bucket], firstBin[bucket+1]; end-bin <= 1 {
				bins[i] = bin + uint16(math.Float64bits(tops[bin]-x)>>63) // 1 more if x exceeds that top
			} else {
				bins[i] = bin + countBelow(tops[bin:end], x)
			}
		} else if x != x {
			bins[i] = null
		} else {
			bin, _ := slices.BinarySearch(tops, x)
			bins[i] = uint16(bin)
		}
	}
}

// countBelow is a binary search for a finite number, without jumps that depend on it.
func countBelow(tops []float64, x float64) uint16 {
	below := 0
	for n := len(tops); n > 0; n /= 2 {
		half := (n + 1) / 2
		below += half & int(int64(math.Float64bits(tops[below+half-1]-x))>>63)
	}
	return uint16(below)
}
