package load

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// survey reads a file once, and decides each column's name and type.
func survey(r reader, options Options, said *notes) ([]*column, error) {
	var columns []*column
	grow := func(n int) error {
		for len(columns) < min(n, maxColumns) {
			columns = append(columns, newColumn(len(columns), options.Nulls))
		}
		if n > maxColumns {
			return errTooManyColumns
		}
		return nil
	}
	err := r.each(func(line int, row []data.Value) error {
		if err := grow(len(row)); err != nil {
			return err
		}
		for i, v := range row {
			columns[i].see(v, line)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := grow(len(r.header())); err != nil {
		return nil, err
	}
	for i, name := range r.header() {
		columns[i].name = strings.TrimSpace(name)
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
		c.decide(file, said)
	}
	return columns, nil
}

func makeNamesUnique(columns []*column, said *notes) {
	first := map[string]*column{}
	for _, c := range slices.Backward(columns) {
		first[data.Fold(c.name)] = c
	}
	for _, c := range columns {
		if c.name != "" && first[data.Fold(c.name)] == c {
			continue
		}
		stem := cmp.Or(c.name, fmt.Sprint("column", c.index+1))
		name := stem
		for n := 2; first[data.Fold(name)] != nil; n++ {
			name = fmt.Sprint(stem, "_", n)
		}
		if c.name == "" {
			said.add("Column %d has no name, and is called %s.", c.index+1, suggest.Quote(name))
		} else {
			said.add("Column %d repeats the name %s, and is called %s.", c.index+1, suggest.Quote(c.name), suggest.Quote(name))
		}
		c.name, first[data.Fold(name)] = name, c
	}
}
