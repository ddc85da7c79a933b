package boost

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// Counting is bound by its stores. So where less precision will do, a row's
// derivatives and its count are packed in one word, which a block of rows cannot
// overflow. Each block is counted in such words, and then added to the histogram.
const (
	narrowRowBits      = 12 // a block has fewer rows than these can count
	narrowHessianBits  = 12
	narrowGradientBits = 15 // and a sign

	hessianShift  = narrowRowBits
	gradientShift = hessianShift + narrowHessianBits + narrowRowBits
)

// narrowBins are one feature's words. The spare ones keep features' bins from
// competing for the same places in the cache.
type narrowBins [256 + 8]uint64

// canBeNarrow reports whether the table is large enough to gain, and its
// derivatives all of one size: those of classes, none rare, without weights.
func (t *table) canBeNarrow(ctx context.Context) bool {
	const leastRows, mostRows, leastShare = 100_000, 1 << 25, 0.01
	return dataset.CodeBytes(t.Bins) == 1 && t.Len() > leastRows && t.Len() < mostRows && !t.IsRegression() && !t.hasWeights() &&
		slices.Min(classShares(t, t.all(ctx))) >= leastShare
}

func unpack(word uint64, unitBits int) sums {
	const rowMask, hessianMask = 1<<hessianShift - 1, 1<<(gradientShift-hessianShift) - 1
	return sums{int64(word) >> gradientShift, word>>hessianShift&hessianMask<<(uint(unitBits)%64) | word&rowMask}
}

// roundNarrowly is round for at most a block of rows.
func (c *counter) roundNarrowly(rows []int32, exact []derivatives, words []uint64) sums {
	// Adding this to a float leaves the nearest integer in its low bits.
	const rounder = 1 << 52
	total := uint64(0)
	for i, row := range rows {
		gradient := math.Float64bits(exact[i].gradient*(1<<narrowGradientBits) + 1.5*rounder)
		hessian := uint64(uint16(math.Float64bits(exact[i].hessian*(4<<narrowHessianBits) + rounder)))
		word := gradient<<gradientShift | max(1, hessian)<<hessianShift | 1
		words[row] = word
		total += word
	}
	return unpack(total, c.unitBits)
}

// countNarrowly adds a block of rows to a histogram, and leaves room as empty as it found it.
func (c *counter) countNarrowly(h histogram, room []narrowBins, codes []uint8, rows []int32, words []uint64) {
	countWords(room, codes, rows, words)
	for feature := range room {
		words := room[feature][:c.Bins[feature].Count+1]
		cells, unitBits := h[c.starts[feature]:][:len(words)], c.unitBits
		for bin, word := range words {
			cells[bin].add(unpack(word, unitBits))
		}
		clear(words)
	}
}

func countWordsPlainly(h []narrowBins, codes []uint8, rows []int32, words []uint64) {
	for _, row := range rows {
		word := words[row]
		for feature, bin := range codes[int(row)*len(h):][:len(h)] {
			h[feature][bin] += word
		}
	}
}
