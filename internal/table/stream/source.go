// Package stream is rows as they arrive: a [Source], the names of its columns, and a queue between goroutines.
package stream

import (
	"errors"
	"io"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Source yields rows, once.
type Source interface {
	// Columns names the values of each row.
	Columns() []string
	// Next returns a row that is valid until the next call, or io.EOF.
	Next() ([]value.Value, error)
}

// A Relation is a source in a database, which knows more and can do better.
type Relation interface {
	Source
	// Name is what messages call it.
	Name() string
	// IsKey reports whether a column is a table's primary key.
	IsKey(column int) (bool, error)
	Role(column int) Role
	// Select makes Next yield only those columns, sparing the others' reading.
	Select(columns []int) error
}

// A Role is what a relation knows of a column, so that it need not be guessed.
type Role uint8

const (
	Plain    Role = iota
	Quantity      // a number that is no code and no date, whatever it looks like
	Link          // a key or a time that other columns are made from; it is no feature unless it is listed
)

// RolesOf returns the role of each of a source's columns.
func RolesOf(source Source) func(column int) Role {
	if relation, ok := source.(Relation); ok {
		return relation.Role
	}
	return func(int) Role { return Plain }
}

// NamesOf indexes a source's columns.
func NamesOf(source Source) Names {
	if relation, ok := source.(Relation); ok {
		return NewNames(relation.Name(), source.Columns())
	}
	return NewNames("the source", source.Columns())
}

// Select returns a function that yields those columns of each row, and then io.EOF.
func Select(source Source, columns []int) (next func() ([]value.Value, error), err error) {
	if relation, ok := source.(Relation); ok {
		return relation.Next, relation.Select(columns)
	}
	width, picked := len(source.Columns()), make([]value.Value, len(columns))
	return func() ([]value.Value, error) {
		row, err := source.Next()
		if err != nil {
			return nil, err
		} else if len(row) != width {
			return nil, errors.New("a row does not have one value for each of the source's columns")
		}
		for i, column := range columns {
			picked[i] = row[column]
		}
		return picked, nil
	}, nil
}

// Each calls visit with those columns of each row.
func Each(source Source, columns []int, visit func(row []value.Value) error) error {
	next, err := Select(source, columns)
	for err == nil {
		var row []value.Value
		if row, err = next(); err == io.EOF {
			return nil
		} else if err == nil {
			err = visit(row)
		}
	}
	return err
}
