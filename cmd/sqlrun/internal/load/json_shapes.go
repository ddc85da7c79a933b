package load

import (
	"encoding/json"
	"fmt"
	"slices"
)

// emitColumns emits the rows of a file that is one object: of columns, as pandas
// writes, or else the object itself.
func emitColumns(object []member, emit func([]member) error) error {
	rows, isTable := transpose(object)
	if !isTable {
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
