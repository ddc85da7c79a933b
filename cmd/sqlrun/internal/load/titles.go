package load

import (
	"bytes"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// countTitles counts the rows above the header. A title is far emptier than
// the table, or a comment, or narrower and set apart by a blank line. As a
// header may have gaps too, the row that takes its place must look like one.
func countTitles(sample []gridRow) int {
	const mostTitles = 20
	typical := typicalSize(sample)
	titles, onlyPlainTitles := 0, true
	for i := range min(mostTitles, len(sample)-1) {
		row, next, below := sample[i], sample[i+1], sample[i+2:]
		size := filled(row.cells)
		// Of two columns, the first is often an index without a name.
		isSingle := size == 1 && typical > 1 && (typical > 2 || !value.IsNull(row.cells[0]))
		isApart := next.line > row.line+1 && size < filled(next.cells) && (i > 0 || extent(row.cells) < extent(next.cells))
		isRemark := isComment(row.cells, next.cells, typical)
		if !isSingle && !isApart && !isRemark && 2*size > typical {
			break
		}
		onlyPlainTitles = onlyPlainTitles && (isSingle || isRemark)
		// Years may be names, where nothing above them could be the header.
		holdsNames := countNumbers(next.cells) == 0 || onlyPlainTitles && typical > 2
		if isRemark || filled(next.cells) > size && holdsNames && mostlySplit(below) {
			titles = i + 1
		}
	}
	return titles
}

// typicalSize is the upper quartile of filled cells, which titles and gaps do not pull down.
func typicalSize(sample []gridRow) int {
	var sizes []int
	for _, row := range sample {
		sizes = append(sizes, filled(row.cells))
	}
	slices.Sort(sizes)
	return sizes[len(sizes)*3/4]
}

// isComment tells "# made on Monday" from a header that starts with "#id".
func isComment(row, next []value.Value, typical int) bool {
	isProse := bytes.HasPrefix(row[0].Bytes(), []byte("# ")) && len(row) != len(next)
	return isProse || bytes.HasPrefix(row[0].Bytes(), []byte("#")) && filled(row) < typical
}

// mostlySplit tells a table from one column with a stray delimiter in it.
func mostlySplit(rows []gridRow) bool {
	split := 0
	for _, row := range rows {
		if len(row.cells) > 1 {
			split++
		}
	}
	return split > 0 && 2*split >= len(rows)
}
