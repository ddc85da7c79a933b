package schema

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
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
	example         private.Example
}

func newUnknowns(b *Binding) *unknowns {
	needed := b.Features[:len(b.Features)-b.hints]
	u := &unknowns{binding: b, allNull: slices.Concat(needed, b.absent)}
	for column, feature := range needed {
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
		if u.binding.specs[count.feature].IsUnknown(row[count.feature]) {
			count.rows++
			count.example.Add(values[count.column])
		}
	}
}

// warnings is given the share of the training rows whose value of a feature the model does not know either.
func (u *unknowns) warnings(usual func(feature int) float64) (warnings []string) {
	const manyUnseen = 0.1
	for _, count := range u.unseen {
		share := float64(count.rows) / float64(u.rows)
		if share < usual(count.feature)+manyUnseen || count.rows == 0 {
			continue
		}
		f := &u.binding.specs[count.feature]
		example, advice := f.Quotable(&count.example), "Spell them as in training, or train again."
		if near := f.spelledLike(example); near >= 0 {
			advice = fmt.Sprintf("It knows %s; spell them as in training.", value.Describe(f.Categories[near]))
		}
		warnings = append(warnings, fmt.Sprintf("In %s of the rows, %s has a value that the model does not know%s. %s",
			value.Percent(share), suggest.Quote(f.Name), private.SuchAs(example), advice))
	}
	for _, feature := range u.allNull {
		warnings = append(warnings, fmt.Sprintf("%s is NULL or absent in every row, though the model tests it and was trained with values in it. Fill it in, or train without it.",
			suggest.Quote(u.binding.specs[feature].Name)))
	}
	return warnings
}

// Quotable is a value of the column that a message may quote, or NULL. A rare one must be another spelling of a category.
func (f *Feature) Quotable(seen *private.Example) value.Value {
	if f.NamesPeople() || private.IsPersonal(f.Name) && len(f.Categories) == 0 {
		return value.Value{}
	}
	return seen.Pick(func(v value.Value) bool { return f.spelledLike(v) >= 0 })
}

// spelledLike is the category that differs from a value only in case, or in the spaces around it; or −1.
func (f *Feature) spelledLike(v value.Value) int {
	text := bytes.TrimSpace(v.Bytes())
	return slices.IndexFunc(f.Named(), func(known value.Value) bool {
		return len(text) > 0 && bytes.EqualFold(bytes.TrimSpace(known.Bytes()), text)
	})
}
