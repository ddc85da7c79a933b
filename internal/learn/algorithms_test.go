package learn

import (
	"maps"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
)

func TestEachAlgorithmHasAMethod(t *testing.T) {
	if got, want := slices.Sorted(maps.Keys(methods)), slices.Sorted(slices.Values(options.AlgorithmNames())); !slices.Equal(got, want) {
		t.Errorf("the methods are of %v, and the algorithms are %v", got, want)
	}
}
