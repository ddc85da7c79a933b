package ingest

import (
	"fmt"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A candidate is a column that may become a feature.
type candidate struct {
	*typed
	role                     featureRole
	numbersRows, areAllNames bool
}

// choose sets the label and the features, and says which of the candidates those are. A column
// that only names rows is one if no other is. hasOther says that some feature is no candidate.
func (r *Result) choose(label *typed, candidates []candidate, repeated []string, hasOther bool) (chosen []int, err error) {
	r.Label = label.Column
	r.warn(label.doubt())
	var names []int
	var namingRows, namingPeople, reasons []string
	for i, c := range candidates {
		doubt, isMeant := c.doubt(), c.role.listed || c.role.categorical
		date := otherDateIn(c.Categories)
		switch {
		case c.role.isAside:
		case c.namesPeople:
			namingPeople = append(namingPeople, c.Name)
		case !isMeant && !value.IsNull(date):
			reasons = append(reasons, otherDatesWarning(c.Name, date))
		case c.isText():
			chosen = append(chosen, i)
		case c.role.listed || !c.numbersRows && !c.areAllNames:
			if chosen = append(chosen, i); !c.role.categorical && !c.numbersRows {
				r.warn(doubt)
			}
		case c.lacksRoom:
			reasons = append(reasons, fmt.Sprintf(`The words of %s were not tried, for lack of memory; raise "max_memory_mb".`, suggest.Quote(c.Name)))
		case doubt != "" && !c.role.categorical && !c.numbersRows:
			names = append(names, i)
			r.warn(doubt + " Until then it is left out.")
		default:
			names, namingRows = append(names, i), append(namingRows, c.Name)
		}
	}
	if namingPeople != nil {
		reasons = append(reasons, fmt.Sprintf(`Left out for naming people, whom a model must not hand on: %s. To use such a column, list it in "features".`, suggest.List(namingPeople)))
	}
	if chosen == nil && !hasOther {
		if chosen, namingRows = names, nil; chosen == nil {
			return nil, fmt.Errorf("%w. %s", ErrNoFeatures, strings.Join(reasons, " "))
		}
	}
	if namingRows != nil {
		r.warn(NamingRowsWarning(namingRows))
	}
	r.Warnings = append(r.Warnings, reasons...)
	if repeated != nil {
		r.warn(fmt.Sprintf("Left out for repeating an earlier column's name: %s. To use such a column, rename it with AS.", suggest.List(repeated)))
	}
	for _, i := range chosen {
		r.Features, r.Uses = append(r.Features, candidates[i].Column), append(r.Uses, candidates[i].use())
	}
	return chosen, nil
}

func (r *Result) warn(warning string) {
	if warning != "" {
		r.Warnings = append(r.Warnings, warning)
	}
}

// NamingRowsWarning says that some columns were left out.
func NamingRowsWarning(columns []string) string {
	return fmt.Sprintf(`Left out for only naming rows: %s. To use such a column, list it in "features".`, suggest.List(columns))
}

// otherDatesWarning shows the spelling with other digits, as a date may be someone's birthday.
func otherDatesWarning(column string, date value.Value) string {
	return fmt.Sprintf(`%s is left out, as it holds dates spelled like %s. Write them as 2024-05-31: import the file with sqlrun, or rearrange them with substr() in the source's query.`,
		suggest.Quote(column), suggest.Quote(digit().ReplaceAllString(date.String(), "9")))
}

func (c candidate) isText() bool { return c.unread == nil && c.role.isText(c.Categories) }

// use is for a candidate that has been chosen. A text stays a category as well, if its values repeat.
func (c candidate) use() Use {
	u := Use{IsText: c.isText(), HasParts: c.Kind == schema.Date && !c.role.isFixed, IsListed: c.role.listed}
	u.IsTextUnasked = u.IsText && c.role.isUnasked
	u.IsFeature = !u.IsText || !c.areAllNames
	u.HasStatistics = u.IsFeature && c.Kind != schema.Date && !c.IsClock() && !c.role.isFixed && !c.role.numeric
	return u
}
