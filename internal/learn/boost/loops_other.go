//go:build !amd64 || purego

package boost

func countBytes(h histogram, starts []uint32, codes []uint8, stride int, rows []int32, gradients []sums) {
	countPlainly(h, starts, codes, stride, rows, gradients)
}

func subtractCells(from, other histogram) { subtractPlainly(from, other) }
func (s *scan) over(bins []sums)          { s.overPlainly(bins) }
