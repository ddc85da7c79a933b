//go:build !purego

package dataset

import "golang.org/x/sys/cpu"

// siftQuickly does the first rows of sift, if it can do them eight at a time. It says how many, and how many of those go behind.
func siftQuickly(codes []uint8, branches []uint32, rows, spare []int32) (done, behind int) {
	if !cpu.X86.HasAVX2 {
		return 0, 0
	}
	done = len(rows) &^ 7
	return done, siftEights(codes, branches, rows[:done], spare[:done], &packings)
}

// packings lists, for each set of eight rows, its members in order.
var packings = func() (all [256][8]uint8) {
	for set := range all {
		members := all[set][:0]
		for row := range uint8(8) {
			if set>>row&1 == 1 {
				members = append(members, row)
			}
		}
	}
	return all
}()

// siftEights checks no bounds, and each branch must be 0 or 1.
//
//go:noescape
func siftEights(codes []uint8, branches []uint32, rows, spare []int32, packings *[256][8]uint8) (behind int)
