//go:build !purego

package boost

// countBytes is countPlainly in assembly, which can add both words of a cell at
// once and fetch rows ahead. It checks no bounds. It cannot be preempted either,
// so callers pass it a block of rows at a time.
//
//go:noescape
func countBytes(h histogram, starts []uint32, codes []uint8, rows []int32, gradients []sums)

// countWords is likewise countWordsPlainly.
//
//go:noescape
func countWords(h []narrowBins, codes []uint8, rows []int32, words []uint64)
