package schema

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// unknowns count the values that a model can make nothing of, in the features of a binding.
type unknowns struct {
	binding *Binding
	rows    int
	allNull []int     // the features that have had no value so far
	unseen  []*unseen // of each categorical feature
}

// unseen is the rows whose category of one feature is new.
type unseen struct {
	feature, column int
	rows            int
	example         value.Value
}

func newUnknowns(b *Binding) *unknowns {
	u := &unknowns{binding: b, allNull: slices.Concat(b.Features, b.absent)}
	for column, feature := range b.Features {
		if len(b.specs[feature].Categories) > 0 {
			u.unseen = append(u.unseen, &unseen{feature: feature, column: column})
		}
	}
	return u
}

// add counts a row, given as it was read and as it was encoded.
func (u *unknowns) add(values []value.Value, row []float64) {
	u.rows++
	if len(u.allNull) > 0 {
		u.allNull = slices.DeleteFunc(u.allNull, func(feature int) bool { return !math.IsNaN(row[feature]) })
	}
	for _, count := range u.unseen {
		if row[count.feature] != Unseen {
			continue
		}
		count.rows++
		if count.rows == 1 {
			count.example = value.Clone(values[count.column])
		}
	}
}

func (u *unknowns) warnings() (warnings []string) {
	const manyUnseen = 0.1
	for _, count := range u.unseen {
		share := float64(count.rows) / float64(u.rows)
		if share < manyUnseen || count.rows == 0 {
			continue
		}
		f := &u.binding.specs[count.feature]
		advice := "Spell them as in training, or train again."
		if near := slices.IndexFunc(f.Categories, func(known value.Value) bool { return isSpelledAlike(known, count.example) }); near >= 0 {
			advice = fmt.Sprintf("It knows %s; spell them as in training.", value.Describe(f.Categories[near]))
		}
		warnings = append(warnings, fmt.Sprintf("In %.0f%% of the rows, %s has a value that the model does not know, such as %s. %s",
			100*share, suggest.Quote(f.Name), value.Describe(count.example), advice))
	}
	for _, feature := range u.allNull {
		warnings = append(warnings, fmt.Sprintf("%s is NULL or absent in every row, though the model tests it and was trained with values in it. Fill it in, or train without it.",
			suggest.Quote(u.binding.specs[feature].Name)))
	}
	return warnings
}

// isSpelledAlike reports whether two values differ only in case, or in the spaces around them.
func isSpelledAlike(a, b value.Value) bool {
	return bytes.EqualFold(bytes.TrimSpace(a.Bytes()), bytes.TrimSpace(b.Bytes())) && len(a.Bytes()) > 0
}
