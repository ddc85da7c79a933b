//go:build !amd64 || purego

package dataset

func siftQuickly([]uint8, []uint32, []int32, []int32) (done, behind int) { return 0, 0 }
