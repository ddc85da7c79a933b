package data

import (
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// asFolds encodes the column of the option "group" or "time".
func (c *rawColumn) asFolds(choices Choices) (*Column, error) {
	if choices.Time == "" {
		return c.asCategories(nil), nil
	}
	times := c.infer(choices.Missing)
	if nulls := times.Nulls(); nulls > 0 {
		return nil, fmt.Errorf(`option "time": %s is NULL or blank in %d of the rows, which so have no place in time; leave them out of the source`, suggest.Quote(c.name), nulls)
	}
	// Texts such as 2024-05 or 2024-Q2 sort as time does. 5/1/2024 does not.
	for _, text := range times.Categories {
		if !hasShape(text.bytes, "0000") || len(text.bytes) != len(times.Categories[0].bytes) {
			return nil, fmt.Errorf(`option "time": %s holds %s, whose order is not plain; give it numbers, or dates such as '2024-05-31' or '2024-05'`, suggest.Quote(c.name), Describe(text))
		}
	}
	return times, nil
}
