package ingest

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// asPeople encodes a column that only names people as groups, which keep none of its values.
func (c *rawColumn) asPeople(missing []string) (people *typed, found bool) {
	const glimpsed = 200
	var glimpse []value.Value
	for i := range min(glimpsed, c.pool.Len()) {
		glimpse = append(glimpse, value.Clone(value.Shortened(c.pool.At(i), 300)))
	}
	if !private.IsPersonal(c.name) && !private.NamesPeople(c.name, glimpse) {
		return nil, false
	}
	sample, _ := c.sampleRows(missing)
	if !private.NamesPeople(c.name, sample.categories()) {
		return nil, false
	}
	f := c.feature(schema.Categorical, missing)
	people = c.asGroups(func(v value.Value) bool { return isLacking(&f, v) || value.IsNoValue(v) })
	people.namesPeople, people.distinct = true, sample.count
	return people, true
}
