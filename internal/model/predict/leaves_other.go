//go:build !amd64 || purego

package predict

func (b *block) findLeaves(reachable []words, of bins) { b.findLeavesPlainly(reachable, of) }

func addLeaves(sums []float64, step int, reachable []words, p packed, values *leafValues) {
	addLeavesPlainly(sums, step, reachable, p, values)
}

func applyMasks(reachable []words, uses []blockUse, places []uint16, masks []words) {
	applyMasksPlainly(reachable, uses, places, masks)
}
