package data

import (
	"errors"
	"io"
)

// A Source yields rows, once.
type Source interface {
	// Columns names the values of each row.
	Columns() []string
	// Next returns a row that is valid until the next call, or io.EOF.
	Next() ([]Value, error)
}

// A Relation is a source in a database, which knows more and can do better.
type Relation interface {
	Source
	// Name is what messages call it.
	Name() string
	// IsKey reports whether a column is a table's integer primary key.
	IsKey(column int) (bool, error)
	// Select makes Next yield only those columns, sparing the others' reading.
	Select(columns []int) error
}

// NamesOf indexes a source's columns.
func NamesOf(source Source) Names {
	if relation, ok := source.(Relation); ok {
		return NewNames(relation.Name(), source.Columns())
	}
	return NewNames("the source", source.Columns())
}

// Each calls visit with those columns of each row.
func Each(source Source, columns []int, visit func(row []Value) error) error {
	relation, selects := source.(Relation)
	if selects {
		if err := relation.Select(columns); err != nil {
			return err
		}
	}
	width, picked := len(source.Columns()), make([]Value, len(columns))
	for {
		row, err := source.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if !selects {
			if len(row) != width {
				return errors.New("a row does not have one value for each of the source's columns")
			}
			for i, column := range columns {
				picked[i] = row[column]
			}
			row = picked
		}
		if err := visit(row); err != nil {
			return err
		}
	}
}
