// Package related widens a source with features from the tables that its keys lead to, as of each row's time.
//
// A Plan says how the features are made. Package survey finds one, and a model keeps it. A Source (source.go) then reads each
// table once (load.go), sorts a child's rows by key and time, and sums the stretch before each source row's time (history.go).
package related

import (
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Plan is stored as JSON, so its keys are part of the format.
type Plan struct {
	AsOf     *Column  `json:"as_of,omitempty"` // of the source; nil if it has no time
	Parents  []Parent `json:"parents,omitempty"`
	Children []Child  `json:"children,omitempty"`
}

// A Link joins a table to the rows that lead to it.
type Link struct {
	Table string   `json:"table"`
	Key   []string `json:"key"`  // its columns
	From  []string `json:"from"` // those that they equal
	Match Match    `json:"match,omitempty"`
}

// A Match is how keys are compared. The numbers are stored.
type Match uint8

const (
	AsTexts Match = iota // so 17 is '17', and '017' is not
	AsNumbers
	AsMixed // which is as numbers, where one side has them as texts
	InAnyCase
)

// A Doubt says which features of a dated child may have changed since a row's time. The numbers are stored.
type Doubt uint8

const (
	NoDoubt    Doubt = iota
	OfMeasures       // as its rows are revised
	OfAll            // as its parent's date tells little of when they came
)

// A Parent has one row for each key.
type Parent struct {
	Link
	Name    string   `json:"name"`
	Columns []string `json:"columns,omitempty"` // which are taken as they are
	Dates   []Column `json:"dates,omitempty"`   // which become ages
	// Start is when a row came to be, before which its columns are not seen. With IsEvent they are not seen at that time either.
	Start   *Column `json:"start,omitempty"`
	IsEvent bool    `json:"is_event,omitempty"`
}

// A Child has any number of rows for each key.
type Child struct {
	Link
	Name     string    `json:"name"`
	Dating   *Dating   `json:"dating,omitempty"` // nil if all rows count at any time
	Doubt    Doubt     `json:"doubt,omitempty"`
	Measures []Measure `json:"measures,omitempty"`
	Windows  []float64 `json:"windows,omitempty"` // ascending, in days or in the unit of a time that is a plain number
}

// A Dating gives a row the latest of some times: its own, or its parents'. It has none if one of those is NULL.
type Dating struct {
	Columns []Column `json:"columns,omitempty"`
	Via     []Via    `json:"via,omitempty"`
}

// A Via leads to a parent that has a time.
type Via struct {
	Link
	Dating
}

// Grain returns the coarsest of its times'.
func (d *Dating) Grain() (grain Grain) {
	for _, c := range d.Columns {
		grain = max(grain, c.Grain)
	}
	for _, via := range d.Via {
		grain = max(grain, via.Grain())
	}
	return grain
}

// names lists its columns, a parent's with the name of its table.
func (d *Dating) names(prefix string) (names []string) {
	for _, c := range d.Columns {
		names = append(names, prefix+c.Name)
	}
	for _, via := range d.Via {
		names = append(names, via.names(via.Table+".")...)
	}
	return names
}

// A Measure is averaged over a child's rows: a number, or whether a column has some category.
type Measure struct {
	Column
	Category *value.Value `json:"category,omitempty"`
}

// A Column is the part of a schema.Feature that says how to read a number or a time.
type Column struct {
	Name     string          `json:"name"`
	Kind     schema.Kind     `json:"kind,omitempty"`
	Notation schema.Notation `json:"notation,omitempty"`
	Missing  []string        `json:"missing,omitempty"`
	// Traits say that some dates had a zone which SQLite cannot read.
	Traits schema.Traits `json:"traits,omitempty"`
	Grain  Grain         `json:"grain,omitempty"`
}

// Feature returns one that reads the column.
func (c Column) Feature() *schema.Feature {
	f := &schema.Feature{Name: c.Name, Kind: c.Kind, Notation: c.Notation, Missing: c.Missing, Traits: c.Traits}
	f.Prepare()
	return f
}

// unit is what a window or an age counts, in encoded times.
func (c Column) unit() float64 {
	if c.Kind == schema.Date {
		return value.Day
	}
	return 1
}

// A Path is a table that is followed, as a summary shows it.
type Path struct {
	Table string   `json:"table"`
	As    string   `json:"as"`
	Key   string   `json:"key"`
	From  string   `json:"from"`
	Time  []string `json:"time"`
}

// Paths lists the parents, and then the children.
func (p *Plan) Paths() (paths []Path) {
	add := func(l Link, as string, time []string) {
		paths = append(paths, Path{l.Table, as, strings.Join(l.Key, ", "), strings.Join(l.From, ", "), append([]string{}, time...)})
	}
	for _, parent := range p.Parents {
		if parent.Start == nil {
			add(parent.Link, "parent", nil)
		} else {
			add(parent.Link, "parent", []string{parent.Start.Name})
		}
	}
	for _, child := range p.Children {
		if child.Dating == nil {
			add(child.Link, "child", nil)
		} else {
			add(child.Link, "child", child.Dating.names(""))
		}
	}
	return paths
}
