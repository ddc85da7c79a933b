//go:build !amd64 || purego

package predict

func (b *block) findLeaves(left []words, of bins) { b.findLeavesPlainly(left, of) }

func addLeaves(sums []float64, step int, left []words, p packed, values *leafValues) {
	addLeavesPlainly(sums, step, left, p, values)
}

func applyMasks(left []words, uses []blockUse, places []uint16, masks []words) {
	applyMasksPlainly(left, uses, places, masks)
}
