package testenv

import (
	"hash/crc32"
	"os"
	"testing"
)

// By default the tests are a sample that answers in about a minute. With DTREE_FULL set, as in CI, all of them run.

// IsFull also holds under -update, which must see every case to rewrite its file.
func IsFull() bool { return os.Getenv("DTREE_FULL") != "" || *update }

// Full skips a test that is not in the sample.
func Full(t testing.TB) {
	t.Helper()
	if !IsFull() {
		t.Skip("only with DTREE_FULL=1")
	}
}

// Seeds is how many of a property test's seeds to try.
func Seeds(all uint64) uint64 {
	if IsFull() {
		return all
	}
	return max(1, all/8)
}

// InSample picks about one case in so many, by its name, and so always the same ones.
func InSample(name string, oneIn uint32) bool {
	return IsFull() || isPicked(name, oneIn)
}

// MostlySlow is [Slow] for all but about one case in so many.
func MostlySlow(t *testing.T, oneIn uint32) {
	t.Helper()
	if !isPicked(t.Name(), oneIn) {
		Slow(t)
	}
}

func isPicked(name string, oneIn uint32) bool { return crc32.ChecksumIEEE([]byte(name))%oneIn == 0 }
