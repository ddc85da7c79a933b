//go:build !purego

package boost

import "golang.org/x/sys/cpu"

// These are the hottest loops again, in assembly. They check no bounds, and cannot be
// preempted, so callers pass them a block at a time.

// countBytes is countPlainly. It adds both words of a cell at once, and fetches rows ahead.
//
//go:noescape
func countBytes(h histogram, starts []uint32, codes []uint8, stride int, rows []int32, gradients []sums)

func subtractCells(from, other histogram) {
	done := 0
	if cpu.X86.HasAVX2 {
		done = len(from) &^ 3
		subtractFours(from[:done], other[:done])
	}
	subtractPlainly(from[done:], other[done:])
}

func (s *scan) over(bins []sums) {
	done := 0
	if cpu.X86.HasAVX2 {
		done = len(bins) &^ 3
		scanFours(s, bins[:done])
	}
	s.overPlainly(bins[done:])
}

//go:noescape
func subtractFours(from, other histogram)

//go:noescape
func scanFours(s *scan, bins []sums)
