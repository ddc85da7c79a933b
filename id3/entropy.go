package id3

import (
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
)

// Entropy is H(label) in bits: −Σ p·log₂p over the labels' shares.
func Entropy[L comparable](labels []L) float64 {
	var tally info.Frequencies
	for _, label := range number(labels) {
		tally.Add(label, 1)
	}
	return tally.Entropy()
}

// InfoGain is H(label) − H(label | feature) in bits, with each distinct value
// of the feature as a branch. The slices must be equally long.
func InfoGain[L, F comparable](labels []L, feature []F) (float64, error) {
	if len(labels) != len(feature) {
		return 0, fmt.Errorf("id3.InfoGain: %d labels but %d feature values; pass one of each for every row", len(labels), len(feature))
	}
	var table info.Contingency
	values := number(feature)
	for i, label := range number(labels) {
		table.Add(label, values[i], 1)
	}
	return table.InfoGain(), nil
}

// number gives equal values equal numbers. Every NaN gets 0.
func number[T comparable](values []T) []int {
	numbers, seen := make([]int, len(values)), map[T]int{}
	for i, v := range values {
		if _, ok := seen[v]; !ok && v == v {
			seen[v] = len(seen) + 1
		}
		numbers[i] = seen[v]
	}
	return numbers
}
