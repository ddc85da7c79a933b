package load

import (
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A parquetReader makes a column of each leaf of the schema: a.b for a field
// of a struct, and a JSON array for anything repeated.
type parquetReader struct {
	file    *parquet.File
	names   []string
	leaves  []parquetLeaf
	rounded map[string]bool // the columns that have been said to lose digits
}

type parquetLeaf struct {
	convert    func(parquet.Value) value.Value
	listLevels []int // for each list around the leaf, the definition level from which it has an item
}

func newParquet(in *input, options Options, said *notes) (reader, error) {
	file, err := parquet.OpenFile(in, in.size, parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return nil, fmt.Errorf("the Parquet file is damaged: %w", err)
	}
	r := &parquetReader{file: file, rounded: map[string]bool{}}
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		name := strings.NewReplacer(".list.element", "", ".list.item", "", ".key_value", "").Replace(strings.Join(path, "."))
		rounded := func(digits string) {
			if !r.rounded[name] {
				r.rounded[name] = true
				said.add("Column %s has decimals with more digits than a REAL keeps, such as %s; to keep them, use --text %[1]s.", suggest.Quote(name), digits)
			}
		}
		if converted := leaf.Node.Type().ConvertedType(); converted != nil && *converted == deprecated.Interval {
			said.add("Column %s holds intervals, which are kept as raw bytes; save them as numbers of days or seconds.", suggest.Quote(name))
		}
		l, column := parquetLeaf{convert: converter(leaf.Node.Type(), hasName(options.Texts, name), rounded)}, file.Root()
		for _, name := range path {
			column = column.Column(name)
			if column.MaxRepetitionLevel() > len(l.listLevels) {
				l.listLevels = append(l.listLevels, column.MaxDefinitionLevel())
			}
		}
		r.names, r.leaves = append(r.names, name), append(r.leaves, l)
	}
	return r, nil
}

func (r *parquetReader) header() []string { return r.names }
func (r *parquetReader) style() style     { return style{unit: "row", literal: true} }

func (r *parquetReader) each(visit func(line int, row []value.Value) error) error {
	// The row groups are believed over the footer, where some writers put 0.
	number := 0
	for _, group := range r.file.RowGroups() {
		if err := r.eachIn(group, &number, visit); err != nil {
			return err
		}
	}
	if int64(number) < r.file.NumRows() {
		return fmt.Errorf("the Parquet file is damaged: it has %d of its %d rows", number, r.file.NumRows())
	}
	return nil
}

func (r *parquetReader) eachIn(group parquet.RowGroup, number *int, visit func(line int, row []value.Value) error) error {
	rows := group.Rows()
	defer rows.Close()
	batch, values := make([]parquet.Row, 256), make([]value.Value, len(r.leaves))
	for end := int64(*number) + group.NumRows(); int64(*number) < end; {
		n, err := rows.ReadRows(batch)
		for _, row := range batch[:n] {
			row.Range(func(column int, cells []parquet.Value) bool {
				values[column] = r.leaves[column].value(cells)
				return true
			})
			*number++
			if err := visit(*number, values); err != nil {
				return err
			}
		}
		if err != nil && (err != io.EOF || int64(*number) < end) {
			return fmt.Errorf("the Parquet file is damaged after row %d: %w", *number, err)
		}
	}
	return nil
}

func (l parquetLeaf) value(cells []parquet.Value) value.Value {
	if l.listLevels == nil {
		return l.scalar(cells[0])
	}
	nested := l.nest(cells, 0)
	if v, ok := nested.(value.Value); ok {
		return v
	}
	list, _ := value.Marshal(nested) // values always marshal
	return value.TextBytes(list)
}

// nest rebuilds a value, or the list at some depth, from the levels of its cells.
func (l parquetLeaf) nest(cells []parquet.Value, depth int) any {
	switch defined := cells[0].DefinitionLevel(); {
	case depth == len(l.listLevels):
		return l.scalar(cells[0])
	case defined < l.listLevels[depth]-1:
		return value.Value{}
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

func (l parquetLeaf) scalar(cell parquet.Value) value.Value {
	if cell.IsNull() {
		return value.Value{}
	}
	return l.convert(cell)
}
