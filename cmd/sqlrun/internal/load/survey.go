package load

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// survey reads a file once, and decides each column's name and type.
func survey(r reader, options Options, said *notes) ([]*column, error) {
	var columns []*column
	unit := r.style().unit
	grow := func(n int) error {
		for len(columns) < min(n, maxColumns) {
			columns = append(columns, startColumn(r, len(columns), options))
		}
		if n > maxColumns {
			return errTooManyColumns
		}
		return nil
	}
	err := r.each(func(line int, row []value.Value) error {
		if err := grow(len(row)); err != nil {
			return err
		}
		for i, v := range row {
			if err := columns[i].see(v, line); err != nil {
				return fmt.Errorf("%s %d: %w", unit, line, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := grow(len(r.header())); err != nil {
		return nil, err
	}
	var known []string
	for _, c := range columns {
		known = append(known, cmp.Or(c.name, numberedName(c.index)))
	}
	for _, name := range slices.Concat(options.Numbers, options.Texts, slices.Sorted(maps.Keys(options.Dates))) {
		if _, err := stream.NewNames("the file", known).Find(strings.TrimSpace(name)); err != nil {
			return nil, fmt.Errorf("--number, --text or --date: %w", err)
		}
	}
	columns = slices.DeleteFunc(columns, func(c *column) bool { return c.name == "" && c.cells == 0 })
	if len(columns) == 0 {
		return nil, errors.New("there are no columns")
	}
	makeNamesUnique(columns, said)

	file := fileHabits{style: r.style()}
	for _, c := range columns {
		file.note(c)
	}
	for _, c := range columns {
		if err := c.decide(file, said); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// startColumn gives a column what the header, the format and the flags say of it.
func startColumn(r reader, index int, options Options) *column {
	c := newColumn(index, options.Nulls)
	if index < len(r.header()) {
		c.name = strings.TrimSpace(r.header()[index])
	}
	name := cmp.Or(c.name, numberedName(index))
	for column, given := range options.Dates {
		if hasName([]string{column}, name) {
			c.dates.given = order(strings.ToLower(given))
		}
	}
	switch {
	case hasName(options.Texts, name):
		c.declared = "TEXT"
	case hasName(options.Numbers, name):
		c.amounts.isAsked = true
	case index < len(r.style().declared):
		c.declared = r.style().declared[index]
	}
	return c
}

func makeNamesUnique(columns []*column, said *notes) {
	first := map[string]*column{}
	for _, c := range slices.Backward(columns) {
		first[stream.Fold(c.name)] = c
	}
	for _, c := range columns {
		if c.name != "" && first[stream.Fold(c.name)] == c {
			continue
		}
		stem := cmp.Or(c.name, numberedName(c.index))
		name := stem
		for n := 2; first[stream.Fold(name)] != nil; n++ {
			name = fmt.Sprint(stem, "_", n)
		}
		if c.name == "" {
			said.add("Column %d has no name, and is called %s.", c.index+1, suggest.Quote(name))
		} else {
			said.add("Column %d repeats the name %s, and is called %s.", c.index+1, suggest.Quote(c.name), suggest.Quote(name))
		}
		c.name, first[stream.Fold(name)] = name, c
	}
}
