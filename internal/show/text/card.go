package text

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
)

// card prints a scorecard in three columns: the names, the values and the points.
func card(s show.Sheet) string {
	const widestValues = 48
	var rows [][3]string
	for _, term := range s.Terms {
		name := term.Columns
		for _, e := range term.Entries {
			for i, part := range wrap(e.Values, widestValues) {
				if rows = append(rows, [3]string{name, part, e.Points}); i > 0 {
					rows[len(rows)-1] = [3]string{"", "  " + part, ""}
				}
				name = ""
			}
		}
	}
	var widths [3]int
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	lines := []string{s.Label + ": " + s.Opening}
	for _, row := range rows {
		padding := func(i int) string { return strings.Repeat(" ", widths[i]-uniseg.StringWidth(row[i])) }
		lines = append(lines, strings.TrimRight(row[0]+padding(0)+"  "+row[1]+padding(1)+"  "+padding(2)+row[2], " "))
	}
	return strings.Join(append(lines, s.Closing), "\n")
}

func wrap(list string, width float64) []string {
	return show.WrapList(list, func(line string) bool { return float64(uniseg.StringWidth(line)) <= width })
}
