//go:build !purego

package boost

import "golang.org/x/sys/cpu"

// These are the hottest loops again, in assembly. They check no bounds, and cannot be
// preempted, so callers pass them a block at a time.

// countEights has room for the codes of 32 features, so this fails to compile if a tile has more.
const _ uint = 32 - tileFeatures

func countBytes(h histogram, starts []uint32, codes []uint8, stride int, rows []int32, gradients []sums) {
	if cpu.X86.HasAVX2 && 0 < len(starts) && len(starts) <= tileFeatures {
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

// countEights is countPlainly for eight rows at a time. It adds both words of a cell at
// once, and fetches rows ahead. It stops when fewer than eight rows remain, or when reading 16
// codes would pass their end, and returns how many rows are left.
//
//go:noescape
func countEights(h histogram, starts []uint32, codes []uint8, stride int, rows []int32, gradients []sums) (left int)

//go:noescape
func subtractFours(from, other histogram)

//go:noescape
func scanFours(s *scan, bins []sums)
