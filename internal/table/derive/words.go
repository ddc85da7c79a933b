package derive

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Words derives whether a text contains each of some words, and then its length in characters.
type Words struct {
	List      []string // in lower case
	HasLength bool
	Case      Case
}

func (w Words) Apply(_ float64, cell *value.Value, features []float64) {
	var scratch [256]byte
	text := w.Case.textOf(cell, scratch[:0])
	for i, word := range w.List {
		features[i] = value.Bool(bytes.Contains(text, []byte(word))).Float()
	}
	if w.HasLength {
		text, _, _ = bytes.Cut(text, []byte{0}) // as SQLite counts
		features[len(w.List)] = float64(utf8.RuneCount(text))
	}
}

func (w Words) Features(column string) (features []schema.Feature) {
	for _, word := range w.List {
		features = append(features, schema.Feature{Name: column + ` contains "` + word + `"`, NegatedName: column + ` does not contain "` + word + `"`})
	}
	if w.HasLength {
		features = append(features, schema.Feature{Name: "length(" + column + ")"})
	}
	return features
}

func (w Words) Only(features []int) schema.Deriver {
	words, hasLength := slices.BinarySearch(features, len(w.List))
	return Words{pick(w.List, features[:words]), hasLength, w.Case}
}

func (w Words) Bytes() int64 { return int64(len(w.List)) * mostWordBytes }

func (w Words) Form(feature int) schema.Form {
	if feature == len(w.List) {
		return Length{}
	}
	return Contains{w.List[feature], w.Case}
}
