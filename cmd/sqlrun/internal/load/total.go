package load

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// totalLabel matches Total, Grand total: and Total (12 items), but not Total Energies.
var totalLabel = pattern.Lazy(`(?i)^((grand |sum |gran )?tota(ls?|le|al)( général| general)?|sum|summe|gesamt(summe|ergebnis)?|итого|всего|合计|总计|合計|總計|합계) ?([:：]|\(.*\))?$`)

// hasTotalLabel looks at the first two cells that are filled, as a running number may come first.
func hasTotalLabel(row []value.Value) bool {
	row = row[slices.IndexFunc(row, func(v value.Value) bool { return !value.IsNull(v) }):]
	return slices.ContainsFunc(row[:min(len(row), 2)], func(cell value.Value) bool {
		label := cell.Bytes()
		return len(label) > 2 && (label[0] >= utf8.RuneSelf || strings.IndexByte("gst", label[0]|0x20) >= 0) && totalLabel().Match(label)
	})
}

// isTotal reports whether the last row sums up the others, and says so. Under a label, one of its
// numbers must be its column's sum, as others may be means. Without one, all of them must.
func (g *grid) isTotal(last gridRow) bool {
	notations, amounts := []*notation{decimalPoint, decimalComma}, amountReading{isAsked: true}
	read := func(cell value.Value, n *notation) (float64, bool) {
		if value.IsNumber(cell) {
			return cell.Float(), true
		}
		number, _ := amounts.bare(trim(cell.Bytes()))
		x, ok := n.parse(number)
		return x.Float(), ok
	}
	sums, terms := make([][2]float64, len(last.cells)), make([][2]int, len(last.cells))
	g.rows(func(line int, row []value.Value) error { // which has been read without an error
		if line <= g.head.line || line >= last.line || isBlank(row) || hasTotalLabel(row) {
			return nil
		}
		for i, cell := range row[:min(len(row), len(sums))] {
			for k, n := range notations {
				if x, ok := read(cell, n); ok && x != 0 {
					sums[i][k], terms[i][k] = sums[i][k]+x, terms[i][k]+1
				}
			}
		}
		return nil
	})
	isLabelled, matches, fewestTerms := hasTotalLabel(last.cells), 0, 4
	if isLabelled {
		fewestTerms = 2
	}
	for i, cell := range last.cells {
		const rounding = 0.001
		if slices.ContainsFunc([]int{0, 1}, func(k int) bool {
			x, ok := read(cell, notations[k])
			return ok && terms[i][k] >= fewestTerms && math.Abs(x-sums[i][k]) <= rounding*math.Abs(x)
		}) {
			matches++
		}
	}
	if isLabelled && matches > 0 || matches == filled(last.cells) {
		g.said.add("The rows from %s %d on are skipped, as it is the total of the others; --keep-total keeps them.", g.format.unit, last.line)
		return true
	} else if isLabelled {
		g.said.add("The last row, in %s %d, is called a total but is not plainly the sum of the others, so it is imported as data.", g.format.unit, last.line)
	}
	return false
}
