package schema

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Pooling says which of a column's categories keep their names. All the others become one, [Other].
type Pooling struct {
	// LeastRows, if set, is what a category needs in a column of many. A text with an address or a long number never has enough.
	LeastRows int
	// Most, if set, is how many categories there may be. Other is one of them, even if no row has it.
	Most int
}

// Pool is given the rows of each category. It returns the feature with those that are kept, and the new
// code of each old one, which is nil if no row's changes.
func (p Pooling) Pool(f *Feature, counts []int) (pooled Feature, recoded []float64) {
	kept := ints.UpTo(len(counts))
	if p.LeastRows > 0 && len(counts) > private.ManyValues {
		isContact := private.ContactsIn(f.Name)
		kept = slices.DeleteFunc(kept, func(code int) bool { return counts[code] < p.LeastRows || isContact(f.Categories[code]) })
	}
	if p.Most > 0 && len(kept) >= p.Most {
		slices.SortStableFunc(kept, func(a, b int) int { return counts[b] - counts[a] })
		kept = slices.Sorted(slices.Values(kept[:p.Most-1]))
	}
	pooled = *f
	if len(kept) == len(counts) && p.Most == 0 {
		return pooled, nil
	}
	pooled.Categories, recoded = nil, slices.Repeat([]float64{float64(len(kept))}, len(counts))
	for code, old := range kept {
		pooled.Categories, recoded[old] = append(pooled.Categories, f.Categories[old]), float64(code)
	}
	pooled.Categories, pooled.Traits = append(pooled.Categories, value.Text(Other)), pooled.Traits|HasOther
	if pooled.Prepare(); len(kept) == len(counts) {
		return pooled, nil
	}
	return pooled, recoded
}

// Recode is the new code of an encoded category, or NULL.
func Recode(recoded []float64, code float64) float64 {
	if math.IsNaN(code) {
		return code
	}
	return recoded[int(code)]
}
