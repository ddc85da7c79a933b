package load

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

var totalLabel = regexp.MustCompile(`(?i)^((grand |sum |gran )?tota(ls?|le|al)|sum|summe|gesamt\pL*|итого|всего|合计|总计|合計|總計|합계)($|[:： (])`)

func hasTotalLabel(row []value.Value) bool {
	label := firstCell(row).Bytes()
	return len(label) > 2 && (label[0] >= utf8.RuneSelf || strings.IndexByte("gst", label[0]|0x20) >= 0) && totalLabel.Match(label)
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
	sums, rows := make([][2]float64, len(last.cells)), 0
	g.rows(func(line int, row []value.Value) error { // which has been read without an error
		if line <= g.head.line || line >= last.line || isBlank(row) || hasTotalLabel(row) {
			return nil
		}
		for i, cell := range row[:min(len(row), len(sums))] {
			for k, n := range notations {
				if x, ok := read(cell, n); ok {
					sums[i][k] += x
				}
			}
		}
		rows++
		return nil
	})
	matches := 0
	for i, cell := range last.cells {
		const rounding = 0.001
		if slices.ContainsFunc([]int{0, 1}, func(k int) bool {
			x, ok := read(cell, notations[k])
			return ok && x != 0 && math.Abs(x-sums[i][k]) <= rounding*math.Abs(x)
		}) {
			matches++
		}
	}
	isLabelled := hasTotalLabel(last.cells)
	if isLabelled && matches > 0 || matches == filled(last.cells) && rows > 2 {
		g.said.add("The rows from %s %d on are skipped, as it is the total of the others.", g.format.unit, last.line)
		return true
	} else if isLabelled {
		g.said.add("The last row, %s in %s %d, is no sum of the others, and is imported as data.", value.Describe(firstCell(last.cells)), g.format.unit, last.line)
	}
	return false
}
