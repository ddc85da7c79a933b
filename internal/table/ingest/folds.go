package ingest

import (
	"fmt"
	"regexp"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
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
		return c.asCategories(nil), nil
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
