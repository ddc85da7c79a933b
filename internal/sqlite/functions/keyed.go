package functions

import (
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A keyedSource also reads the value that names each row: the column that was asked for, else
// the rowid, else the one column that is a table's primary key and does not repeat, else the row's number.
type keyedSource struct {
	*source
	key value.Value // of the last row

	column  int
	hasKey  bool
	numbers int64
}

// openKeyed prepares to read a source argument. The caller must close it.
func (s *session) openKeyed(h *model.Header, arg, keyName value.Value) (*keyedSource, error) {
	src, err := s.openFor(h, arg)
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
		return k, k.findPrimaryKey()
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

func (k *keyedSource) findPrimaryKey() error {
	var keys []int
	for column := 0; !k.hasKey && column < len(k.Columns()); column++ {
		if isKey, err := k.IsKey(column); err != nil {
			return err
		} else if isKey {
			keys = append(keys, column)
		}
	}
	if len(keys) != 1 || k.local == nil {
		return nil
	}
	repeats, err := k.local.Repeats(keys[0])
	k.column, k.hasKey = keys[0], !repeats
	return err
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
	k.key = value.Int(k.numbers)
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

// doubtingKeys warns whoever reads a key that is only a row's number, and refuses a join on it.
func (k *keyedSource) doubtingKeys(rows host.Rows, advice string) host.Rows {
	if k.hasKey {
		return rows
	}
	doubt := fmt.Sprintf("no one primary key in %s, so key only counts its rows from 1, and a join on it", k.Name())
	return host.CountedRows{
		Rows:    rows,
		Warn:    func() { k.warn(fmt.Sprintf("There is %s can mismatch them. %s", doubt, advice)) },
		Refusal: fmt.Errorf("there is %s would mismatch them. %s", doubt, advice),
	}
}
