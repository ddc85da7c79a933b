//go:build !purego

package boost

import "golang.org/x/sys/cpu"

// These are the hottest loops again, in assembly. They check no bounds, and cannot be
// preempted, so callers pass them a block at a time.

func countBytes(h histogram, starts []uint32, codes []uint8, stride int, rows []int32, gradients []sums) {
	if cpu.X86.HasAVX2 && 0 < len(starts) && len(starts) <= 32 {
		rows = rows[len(rows)-countEights(h, starts, codes, stride, rows, gradients):]
	}
	countPlainly(h, starts, codes, stride, rows, gradients)
}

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

// countEights is countPlainly for eight rows at a time, and at most 32 features. It adds both words of a cell at
// once, and fetches rows ahead. It says how many rows it left: the last few, and from one near the end of the codes on.
//
//go:noescape
func countEights(h histogram, starts []uint32, codes []uint8, stride int, rows []int32, gradients []sums) (left int)

//go:noescape
func subtractFours(from, other histogram)

//go:noescape
func scanFours(s *scan, bins []sums)
