// Package ints has a few small things that are done with integers everywhere.
package ints

import (
	"math"
	"math/bits"
)

// UpTo lists the numbers from 0 to n−1.
func UpTo[N int | int32](n N) []N {
	numbers := make([]N, n)
	for i := range numbers {
		numbers[i] = N(i)
	}
	return numbers
}

// Mix folds x into a hash or a seed, with the finaliser of SplitMix64.
func Mix(hash, x uint64) uint64 {
	z := (hash + 0x9e3779b97f4a7c15) ^ x
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// OrderedBits is an integer that is ordered as the numbers are.
func OrderedBits(x float64) uint64 {
	bits := math.Float64bits(x)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// FromOrderedBits is the number that has those [OrderedBits].
func FromOrderedBits(bits uint64) float64 {
	return math.Float64frombits(bits ^ (uint64(int64(^bits)>>63) | 1<<63))
}

// A Sum128 is a sum of 128 bits.
type Sum128 struct{ High, Low uint64 }

// Add adds a number, given its two halves.
func (s *Sum128) Add(high, low uint64) {
	low, carry := bits.Add64(s.Low, low, 0)
	s.High, s.Low = s.High+high+carry, low
}

// Float is the sum, rounded.
func (s Sum128) Float() float64 { return float64(s.High)*(1<<64) + float64(s.Low) }
