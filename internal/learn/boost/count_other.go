//go:build !amd64 || purego

package boost

func countBytes(h histogram, starts []uint32, codes []uint8, rows []int32, gradients []sums) {
	countPlainly(h, starts, codes, rows, gradients)
}

func countWords(h []narrowBins, codes []uint8, rows []int32, words []uint64) {
	countWordsPlainly(h, codes, rows, words)
}
