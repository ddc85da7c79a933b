package load

import (
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
)

// A parquetReader makes a column of each leaf of the schema: a.b for a field
// of a struct, and a JSON array for anything repeated.
type parquetReader struct {
	file   *parquet.File
	names  []string
	leaves []parquetLeaf
}

type parquetLeaf struct {
	convert    func(parquet.Value) data.Value
	listLevels []int // for each list around the leaf, the definition level from which it has an item
}

func newParquet(in *input) (reader, error) {
	file, err := parquet.OpenFile(in, in.size, parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return nil, fmt.Errorf("the Parquet file is damaged: %w", err)
	}
	r := &parquetReader{file: file}
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		l, column := parquetLeaf{convert: converter(leaf.Node.Type())}, file.Root()
		for _, name := range path {
			if column = column.Column(name); column.MaxRepetitionLevel() > len(l.listLevels) {
				l.listLevels = append(l.listLevels, column.MaxDefinitionLevel())
			}
		}
		name := strings.NewReplacer(".list.element", "", ".list.item", "", ".key_value", "").Replace(strings.Join(path, "."))
		r.names, r.leaves = append(r.names, name), append(r.leaves, l)
	}
	return r, nil
}

func (r *parquetReader) header() []string { return r.names }
func (r *parquetReader) style() style     { return style{unit: "row", literal: true} }

func (r *parquetReader) each(visit func(line int, row []data.Value) error) error {
	if r.file.NumRows() == 0 {
		return nil // the library cannot seek in pyarrow's empty row group
	}
	rows := parquet.NewReader(r.file)
	defer rows.Close()
	batch, values := make([]parquet.Row, 256), make([]data.Value, len(r.leaves))
	for number := 0; ; {
		n, err := rows.ReadRows(batch)
		for _, row := range batch[:n] {
			row.Range(func(column int, cells []parquet.Value) bool {
				values[column] = r.leaves[column].value(cells)
				return true
			})
			number++
			if err := visit(number, values); err != nil {
				return err
			}
		}
		if err == io.EOF && int64(number) == r.file.NumRows() {
			return nil
		} else if err != nil {
			return fmt.Errorf("the Parquet file is damaged after row %d: %w", number, err)
		}
	}
}

func (l parquetLeaf) value(cells []parquet.Value) data.Value {
	if l.listLevels == nil {
		return l.scalar(cells[0])
	}
	nested := l.nest(cells, 0)
	if v, ok := nested.(data.Value); ok {
		return v
	}
	list, _ := data.Marshal(nested) // values always marshal
	return data.TextBytes(list)
}

// nest rebuilds a value, or the list at some depth, from the levels of its cells.
func (l parquetLeaf) nest(cells []parquet.Value, depth int) any {
	switch defined := cells[0].DefinitionLevel(); {
	case depth == len(l.listLevels):
		return l.scalar(cells[0])
	case defined < l.listLevels[depth]-1:
		return data.Value{}
	case defined < l.listLevels[depth]:
		return []any{}
	}
	var items []any
	for start, end := 0, 1; start < len(cells); end++ {
		if end == len(cells) || cells[end].RepetitionLevel() <= depth+1 {
			items, start = append(items, l.nest(cells[start:end], depth+1)), end
		}
	}
	return items
}

func (l parquetLeaf) scalar(cell parquet.Value) data.Value {
	if cell.IsNull() {
		return data.Value{}
	}
	return l.convert(cell)
}
