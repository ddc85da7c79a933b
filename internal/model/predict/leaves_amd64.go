//go:build !purego

package predict

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

func (b *block) findLeaves(reachable []words, of bins) {
	done := 0
	if hasAVX2 && len(b.features) > 0 {
		done = len(reachable) &^ 7
		findEights(reachable[:done], b.features, b.masks, of.codes, of.rows)
	}
	b.findLeavesPlainly(reachable[done:], of.from(done))
}

func addLeaves(sums []float64, step int, reachable []words, p packed, values *leafValues) {
	if !hasAVX2 || len(reachable) == 0 {
		addLeavesPlainly(sums, step, reachable, p, values)
		return
	}
	addLowest(&sums[0], step, &reachable[0][p.word], len(reachable), ^uint64(0)<<p.shift, &values[64*int(p.word)])
}

func applyMasks(reachable []words, uses []blockUse, places []uint16, masks []words) {
	if hasAVX2 {
		applyWhole(reachable, uses, places, masks)
	} else {
		applyMasksPlainly(reachable, uses, places, masks)
	}
}

// applyWhole is applyMasksPlainly in fewer instructions, so that more masks are on their way at once. uses must not be empty.
//
//go:noescape
func applyWhole(reachable []words, uses []blockUse, places []uint16, masks []words)

// findEights is findLeavesPlainly for rows that come in eights. Like addLowest it checks no bounds.
//
//go:noescape
func findEights(reachable []words, features []blockFeature, masks []words, codes []uint16, rows int)

// addLowest adds, for each row, the value of the lowest of our bits in its word.
//
//go:noescape
func addLowest(sums *float64, step int, word *uint64, rows int, ours uint64, values *float64)
