package stream

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
)

// AppendFolded appends name in the form in which SQLite compares names: ASCII
// letters in lower case, and all else as it is.
func AppendFolded(out, name []byte) []byte {
	for _, c := range name {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		out = append(out, c)
	}
	return out
}

// Fold is AppendFolded for a string.
func Fold(name string) string { return string(AppendFolded(nil, []byte(name))) }

// Names finds the columns of a source by name.
type Names struct {
	names   []string
	source  string
	indexes map[string]int
}

// NewNames indexes the columns of a source. Of equal names, the first counts.
func NewNames(source string, names []string) Names {
	indexes := make(map[string]int, len(names))
	for i := len(names) - 1; i >= 0; i-- {
		indexes[Fold(names[i])] = i
	}
	return Names{names, source, indexes}
}

// Find is the index of a column, or an error that suggests the right name.
func (n Names) Find(name string) (int, error) {
	if i := n.Index(name); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("no column %s in %s; %s", suggest.Quote(name), n.source, suggest.Instead(name, "columns", n.names))
}

// Index is Find without the cost of an error: it is −1 for no such column.
func (n Names) Index(name string) int {
	if i, found := n.indexes[Fold(name)]; found {
		return i
	}
	return -1
}

// IndexOfFeature is Index, but a model's floor_area also finds "floor area", as LightGBM saves that name so.
func (n Names) IndexOfFeature(name string) int {
	if i := n.Index(name); i >= 0 {
		return i
	}
	return slices.IndexFunc(n.names, func(column string) bool {
		return len(column) == len(name) && strings.Contains(column, " ") && Fold(strings.ReplaceAll(column, " ", "_")) == Fold(name)
	})
}

// All lists the names.
func (n Names) All() []string { return n.names }
