// Package sqlgen writes a model as SQL: rules for people, and expressions for each engine.
package sqlgen

import (
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/series"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A dialect is a way to write SQL about a feature.
type dialect interface {
	// These spell the forms of derived features. position is above 0 if the text contains the word.
	datePart(column *schema.Feature, part derive.Part) string
	position(column *schema.Feature, word string) string
	length(column *schema.Feature) string
	// count spells the time of a series in its calendar's unit.
	count(column *schema.Feature, unit series.Unit) string
	// part spells a value of datePart.
	part(part derive.Part, x int) string
	// operand is the expression whose value is compared, and is NULL when the feature is.
	// It is to be compared with the values in c.
	operand(f *schema.Feature, c *model.Condition) string
	// threshold is what the operand of a number or a date is compared with.
	threshold(f *schema.Feature, t float64) string
	// category lists the values of the operand that are one category.
	category(f *schema.Feature, code int) []string
	// nulls lists the values of a category's operand that mean NULL.
	nulls(f *schema.Feature) []string
	// literal spells a result.
	literal(f *schema.Feature, v value.Value) string
}

// condition is true for exactly the values in c, and can be joined by AND.
func condition(d dialect, f *schema.Feature, c *model.Condition) string {
	if f.Derivation != nil {
		d = derived{d}
	}
	x := d.operand(f, c)
	if other, exists := f.OtherCode(); exists && slices.Contains(c.Codes, int32(other)) {
		return allBut(d, f, c, x)
	}
	var values, bounds, choices []string
	for _, code := range c.Codes {
		values = append(values, d.category(f, int(code))...)
	}
	if c.Null && f.Kind == schema.Categorical {
		values = append(values, d.nulls(f)...)
	}
	if c.HasLow() {
		bounds = append(bounds, x+" > "+d.threshold(f, c.Low))
	}
	if c.HasHigh() {
		bounds = append(bounds, x+" <= "+d.threshold(f, c.High))
	}
	switch {
	case len(values) == 1:
		choices = append(choices, x+" = "+values[0])
	case len(values) > 1:
		choices = append(choices, x+" IN ("+strings.Join(values, ", ")+")")
	case len(bounds) > 0:
		choices = append(choices, strings.Join(bounds, " AND "))
	case c.HasNumbers():
		choices = append(choices, x+" IS NOT NULL")
	}
	if c.Null {
		choices = append(choices, x+" IS NULL")
	}
	return anyOf(choices)
}

// allBut is for a condition that has the category of all others, and so lists what it lacks.
func allBut(d dialect, f *schema.Feature, c *model.Condition, x string) string {
	var lacking []string
	for code := range f.Categories {
		if !c.Holds(float64(code)) {
			lacking = append(lacking, d.category(f, code)...)
		}
	}
	if !c.Null {
		lacking = append(lacking, d.nulls(f)...)
	}
	choices := []string{x + " IS NOT NULL"}
	if lacking != nil {
		choices[0] = x + " NOT IN (" + strings.Join(lacking, ", ") + ")"
	}
	if c.Null {
		choices = append(choices, x+" IS NULL")
	}
	return anyOf(choices)
}

func anyOf(choices []string) string {
	switch len(choices) {
	case 0:
		return "1 = 0"
	case 1:
		return choices[0]
	}
	return "(" + sqltext.Join(choices, " OR ") + ")"
}

// terms is a region's conditions, to be joined by AND.
func terms(d dialect, m *model.Model, region model.Region) []string {
	list := make([]string, len(region))
	for i := range region {
		list[i] = condition(d, &m.Features[region[i].Feature], &region[i].Condition)
	}
	return list
}

// Condition is a plain SQL condition on one feature.
func Condition(f *schema.Feature, c *model.Condition) string { return condition(plainSQLite{}, f, c) }

// Branch is the Condition that leads to a node from its parent, or "" at the root.
func Branch(m *model.Model, t model.Tree, node int) string {
	if node == 0 {
		return ""
	}
	return Condition(&m.Features[t[t[node].Parent].Feature], &t[node].When)
}

// Rule is a plain SQL condition for a region.
func Rule(m *model.Model, region model.Region) string {
	if len(region) == 0 {
		return "TRUE"
	}
	return sqltext.Join(terms(plainSQLite{}, m, region), " AND ")
}
