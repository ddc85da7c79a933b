package load

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// unwrap finds the rows in a file that is one object: a list of objects under
// some key, as APIs answer; columns, as pandas writes; or else the object itself.
func unwrap(object []member, emit func([]member) error, said *notes) error {
	var lists []member
	var keys []string
	for _, m := range object {
		if m.value[0] == '[' && bytes.HasPrefix(bytes.TrimSpace(m.value[1:]), []byte("{")) {
			lists, keys = append(lists, m), append(keys, m.key)
		}
	}
	if len(lists) > 1 {
		return fmt.Errorf("the object holds several lists of rows (%s); save one of them as a file of its own", suggest.List(keys))
	}
	rows, isTable := transpose(object)
	if len(lists) == 1 {
		if len(object) > 1 {
			said.add("The rows are taken from the key %s; the rest of the object is skipped.", suggest.Quote(keys[0]))
		}
		rows = nil
		for _, element := range elements(lists[0].value) {
			row, err := members(element.value)
			if err != nil {
				return err
			}
			rows = append(rows, row)
		}
	} else if !isTable {
		rows = [][]member{object}
	}
	for _, row := range rows {
		if err := emit(row); err != nil {
			return err
		}
	}
	return nil
}

// elements lists the parts of an array or an object, and nil for anything else.
func elements(raw json.RawMessage) (parts []member) {
	var list []json.RawMessage
	if raw[0] != '[' || json.Unmarshal(raw, &list) != nil {
		parts, _ = members(raw)
	}
	for i, value := range list {
		parts = append(parts, member{fmt.Sprint(i), value})
	}
	return parts
}

// transpose makes rows of columns that are lists, or objects keyed by row
// number, of equal length; or of the keys "columns" and "data".
func transpose(object []member) (rows [][]member, ok bool) {
	at := func(key string) int { return slices.IndexFunc(object, func(m member) bool { return m.key == key }) }
	var names []string
	if at("columns") >= 0 && at("data") >= 0 && json.Unmarshal(object[at("columns")].value, &names) == nil {
		for _, element := range elements(object[at("data")].value) {
			row := elements(element.value)
			if len(row) != len(names) {
				return nil, false
			}
			for i := range row {
				row[i].key = names[i]
			}
			rows = append(rows, row)
		}
		return rows, true
	}
	var first []member
	for i, column := range object {
		cells := elements(column.value)
		if i == 0 {
			first, rows = cells, make([][]member, len(cells))
		}
		sameKeys := slices.EqualFunc(cells, first, func(a, b member) bool { return a.key == b.key })
		if len(cells) == 0 || !sameKeys || !json.Valid([]byte(cells[0].key)) {
			return nil, false
		}
		for row, cell := range cells {
			rows[row] = append(rows[row], member{column.key, cell.value})
		}
	}
	return rows, rows != nil
}
