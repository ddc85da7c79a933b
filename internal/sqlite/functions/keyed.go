package functions

import (
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A keyedSource also reads the value that names each row: a column, else the
// rowid, else the row's number.
type keyedSource struct {
	*source
	key value.Value // of the last row

	column  int
	hasKey  bool
	numbers int64
}

// openKeyed prepares to read a source argument. The caller must close it.
func (s *session) openKeyed(arg, keyName value.Value) (*keyedSource, error) {
	src, err := s.openSource(arg)
	if err != nil {
		return nil, err
	}
	k, err := withKey(src, keyName)
	if err != nil {
		src.Close()
	}
	return k, err
}

func withKey(src *source, keyName value.Value) (*keyedSource, error) {
	k := &keyedSource{source: src, column: rowIDColumn, hasKey: src.rowID != ""}
	if value.IsNull(keyName) {
		return k, nil
	}
	name, err := textArg(keyName, "the key's name")
	if err != nil {
		return nil, err
	}
	column, err := stream.NamesOf(src).Find(name)
	if err == nil {
		k.column, k.hasKey = column, true
	} else if !k.hasKey || stream.Fold(name) != src.rowID {
		return nil, err
	}
	return k, nil
}

func (k *keyedSource) Select(columns []int) error {
	if k.hasKey {
		columns = append(slices.Clone(columns), k.column)
	}
	return k.source.Select(columns)
}

// Next may only follow Select.
func (k *keyedSource) Next() ([]value.Value, error) {
	values, err := k.source.Next()
	if err != nil {
		return nil, err
	}
	if k.hasKey {
		k.key = values[len(values)-1]
		return values[:len(values)-1], nil
	}
	k.numbers++
	value.SetInt(&k.key, k.numbers)
	return values, nil
}

// streaming finishes a table function that reads the source as its rows are asked for.
func (k *keyedSource) streaming(rows host.Rows) (host.Rows, error) {
	if len(k.conn.Writing()) > 0 {
		// The statement may be writing to the source, and would then feed on its own rows.
		all, err := host.Drain(rows)
		if err != nil {
			return nil, err
		}
		rows = host.List(len(all), func(i int) []value.Value { return all[i] })
	}
	return k.doubtingKeys(rows, "Name a column as the key, after the source."), nil
}

// doubtingKeys warns whoever reads a key that is only a row's number.
func (k *keyedSource) doubtingKeys(rows host.Rows, advice string) host.Rows {
	if k.hasKey {
		return rows
	}
	return host.DoubtfulKeys{Rows: rows, Warn: func() {
		k.warn(fmt.Sprintf("There is no rowid in %s, so key only counts its rows from 1, and a join on it can mismatch them. %s", k.Name(), advice))
	}}
}
