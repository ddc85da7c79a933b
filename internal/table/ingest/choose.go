package ingest

import (
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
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
	var leftOut, phrases []string
	for i, c := range candidates {
		isText := c.role.isText(c.Categories)
		isUsed := isText || c.role.listed || !c.numbersRows && !c.areAllNames
		if isUsed {
			chosen = append(chosen, i)
		}
		doubt := c.doubt()
		switch {
		case doubt != "" && !c.role.categorical && !c.numbersRows && !isText:
			if !isUsed {
				doubt += " Until then it is left out."
			}
			r.Warnings = append(r.Warnings, doubt)
		case !isUsed:
			leftOut = append(leftOut, c.Name)
		}
		if !isText && !c.role.isFixed && !c.role.categorical && derive.ArePhrases(c.Categories) {
			phrases = append(phrases, c.Name)
		}
	}
	if chosen == nil {
		chosen = ints.UpTo(len(candidates))
	} else if leftOut != nil {
		advice := ` To use such a column, list it in "features".`
		if slices.Equal(leftOut, phrases) { // for which the next warning has better advice
			advice = ""
		}
		r.Warnings = append(r.Warnings, fmt.Sprintf(`Left out for only naming rows: %s.%s`, suggest.List(leftOut), advice))
	}
	if phrases != nil {
		list, _ := value.Marshal(phrases) // texts always marshal
		r.Warnings = append(r.Warnings, fmt.Sprintf(`To learn from the words in %s, add the option "text": %s.`, suggest.List(phrases), list))
	}
	if repeated != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("Left out for repeating an earlier column's name: %s. To use such a column, rename it with AS.", suggest.List(repeated)))
	}
	for _, i := range chosen {
		r.Features, r.Uses = append(r.Features, candidates[i].Column), append(r.Uses, candidates[i].use())
	}
	return chosen
}

// use is for a candidate that has been chosen. A text stays a category as well, if its values repeat.
func (c candidate) use() Use {
	u := Use{IsText: c.role.isText(c.Categories), HasParts: c.Kind == schema.Date && !c.role.isFixed}
	u.IsFeature = !u.IsText || !c.areAllNames
	u.HasStatistics = u.IsFeature && c.Kind != schema.Date && !c.role.isFixed && !c.role.numeric
	return u
}
