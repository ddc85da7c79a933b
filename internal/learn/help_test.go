package learn

import (
	"maps"
	"slices"
	"testing"
)

func TestEveryOptionHasHelp(t *testing.T) {
	var keys []string
	for _, option := range OptionHelp {
		keys = append(keys, option.Key)
	}
	slices.Sort(keys)
	if want := slices.Sorted(maps.Keys(new(Options).fields(nil))); !slices.Equal(keys, want) {
		t.Errorf("there is help for %v; want %v", keys, want)
	}
}
