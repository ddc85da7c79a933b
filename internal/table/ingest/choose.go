package ingest

import (
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
)

// A candidate is a column that may become a feature.
type candidate struct {
	*typed
	role                     featureRole
	numbersRows, areAllNames bool
}

// choose sets the label and the features, and says which of the candidates those are:
// the ones that do more than name rows, or all if none does.
func (r *Result) choose(label *typed, candidates []candidate, repeated []string) (chosen []int) {
	r.Label = label.Column
	if doubt := label.doubt(); doubt != "" {
		r.Warnings = append(r.Warnings, doubt)
	}
	var leftOut []string
	for i, c := range candidates {
		isUsed := c.role.listed || !c.numbersRows && !c.areAllNames
		if isUsed {
			chosen = append(chosen, i)
		}
		if doubt := c.doubt(); doubt != "" && !c.role.categorical && !c.numbersRows {
			if !isUsed {
				doubt += " Until then it is left out."
			}
			r.Warnings = append(r.Warnings, doubt)
		} else if !isUsed {
			leftOut = append(leftOut, c.Name)
		}
	}
	if chosen == nil {
		chosen = ints.UpTo(len(candidates))
	} else if leftOut != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			`Left out for only naming rows: %s. To use such a column, list it in "features".`, suggest.List(leftOut)))
	}
	if repeated != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("Left out for repeating an earlier column's name: %s. To use such a column, rename it with AS.", suggest.List(repeated)))
	}
	for _, i := range chosen {
		r.Features = append(r.Features, candidates[i].Column)
	}
	return chosen
}
