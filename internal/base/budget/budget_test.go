package budget

import (
	"math"
	"testing"
)

func TestFitsUpToTheLimit(t *testing.T) {
	account := New(10)
	defer account.Close()
	for bytes, want := range map[int64]bool{0: true, 10 * megabyte: true, 10*megabyte + 1: false, math.MaxInt64: false} {
		if got := account.Fits(bytes); got != want {
			t.Errorf("Fits(%d) in 10 MB is %v, want %v", bytes, got, want)
		}
	}
}
