package ingest

import (
	"fmt"
	"regexp"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Texts of one shape that start with the year sort as time does, such as 2024-05 or
// 2024-Q2. 5/1/2024 and 2024-May do not.
var (
	yearFirst = regexp.MustCompile(`^\d{4}(\D+\d{1,3})*\D*$`)
	digit     = regexp.MustCompile(`\d`)
)

func shapeOf(text value.Value) string { return digit.ReplaceAllString(text.String(), "0") }

// asFolds encodes the column of the option "group" or "time".
func (c *rawColumn) asFolds(choices Choices) (*typed, error) {
	if choices.Time == "" {
		return c.asGroups(), nil
	}
	times := c.infer(choices.Missing)
	if nulls := times.Nulls(); nulls > 0 {
		return nil, fmt.Errorf(`option "time": %s is NULL or blank in %d of the rows, which so have no place in time; leave them out of the source`, suggest.Quote(c.name), nulls)
	}
	for _, text := range times.Categories {
		if !yearFirst.Match(text.Bytes()) || shapeOf(text) != shapeOf(times.Categories[0]) {
			return nil, fmt.Errorf(`option "time": %s holds %s, whose order is not plain; give it numbers, or dates such as '2024-05-31' or '2024-05'`, suggest.Quote(c.name), value.Describe(text))
		}
	}
	return times, nil
}

// asGroups encodes each value as its hash, which takes no memory however many the groups are.
// Among a million groups, two are joined by chance one time in ten thousand.
func (c *rawColumn) asGroups() *typed {
	const exactBits = 52
	c.cells.Update(func(first int, cells []float64) {
		for i, cell := range cells {
			cells[i] = float64(value.Hash(c.valueOf(cell, c.typeAt(first+i))) >> (64 - exactBits))
		}
	})
	return &typed{Column: &dataset.Column{Values: c.cells}}
}

// groupName matches customer_id, userId, ID and 客户号, but not what only names an index.
var groupName = regexp.MustCompile(`(?i:(^|[^a-z])id$)|[a-z]I[dD]$|[号號]$`)

// likelyGroups warns of the first column that is named like a customer's or a patient's, and whose values repeat.
func (t *rawTable) likelyGroups(r roles, choices Choices) []string {
	const fewGroups = 10
	if !choices.SeeksGroups {
		return nil
	}
	for _, c := range t.columns[1:][:len(r.features)+len(r.likeGroups)] {
		if !groupName.MatchString(c.name) {
			continue
		}
		if groups, rows := c.countDistinct(); groups >= fewGroups && 3*groups <= 2*rows {
			name, _ := value.Marshal(c.name) // a text always marshals
			return []string{fmt.Sprintf(`The rows seem to come in groups, as the values of %s repeat. If new rows will have new values of it, add the option "group": %s, or scores on held-out rows will flatter.`,
				suggest.Quote(c.name), name)}
		}
	}
	return nil
}
