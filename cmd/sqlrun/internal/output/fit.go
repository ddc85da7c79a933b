package output

import (
	"fmt"
	"os"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/rivo/uniseg"
)

func cellWidth(cell string) int { return text.LongestLineLen(cell) }

func framedWidth(columns []column) int {
	width := 1
	for _, c := range columns {
		width += c.width + 3
	}
	return width
}

// fit makes columns fit a terminal without losing anything: it narrows those
// whose text can wrap, and puts what still does not fit in further tables,
// which repeat the first column to tell their rows apart.
func fit(columns []column, width int) (tables [][]column) {
	if width == 0 {
		return [][]column{columns}
	}
	for first := columns[0]; len(columns) > 0; {
		n, used := 0, 1
		for ; n < len(columns); n++ {
			used += narrowest(columns[n]) + 3
			if used > width && n > 0 {
				break
			}
		}
		narrow(columns[:n], width)
		tables, columns = append(tables, columns[:n]), columns[n:]
		if len(columns) > 0 && first.width <= width/5 && framedWidth([]column{first})+narrowest(columns[0])+3 <= width {
			columns = append([]column{first}, columns...)
		}
	}
	return tables
}

// narrowest is the width under which a column is no longer worth reading.
func narrowest(c column) int {
	longest := 0
	for _, cell := range c.cells {
		longest = max(longest, cellWidth(cell))
	}
	if !c.isNumeric {
		longest = min(longest, max(20, min(longest/3, 36)))
	}
	return min(c.width, max(longest, min(cellWidth(c.header), 20)))
}

// narrow takes width from the columns that have most to spare.
func narrow(columns []column, width int) {
	if len(columns) == 1 {
		columns[0].width = max(2, min(columns[0].width, width-4))
		return
	}
	least := make([]int, len(columns))
	for i := range columns {
		least[i], columns[i].width = narrowest(columns[i]), min(columns[i].width, width)
	}
	for framedWidth(columns) > width {
		widest := 0
		for i := range columns {
			if columns[i].width-least[i] > columns[widest].width-least[widest] {
				widest = i
			}
		}
		columns[widest].width--
	}
}

// wrap breaks text into lines of at most that width, after a space where it can.
func wrap(cell string, width int) string {
	if len(cell) <= width || cellWidth(cell) <= width {
		return cell
	}
	var lines []string
	for rest := range strings.SplitSeq(cell, "\n") {
		for {
			end, space, used := 0, 0, 0
			for end < len(rest) {
				cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(rest[end:], -1)
				used += cellWidth(cluster)
				if used > width && end > 0 {
					break
				}
				end += len(cluster)
				if cluster == " " || cluster == "," {
					space = end
				}
			}
			if end < len(rest) && rest[end] != ' ' && space > end/3 {
				end = space
			}
			lines = append(lines, strings.TrimRight(rest[:end], " "))
			rest = strings.TrimLeft(rest[end:], " ")
			if rest == "" {
				break
			}
		}
	}
	return strings.Join(lines, "\n")
}

// Tell prints a message on standard error, wrapped if that is a terminal.
func Tell(message string) {
	message = Harmless(message)
	if Width(os.Stderr) > 0 && !strings.Contains(message, "\n") {
		message = wrap(message, Width(os.Stderr))
	}
	fmt.Fprintln(os.Stderr, message)
}

// Paragraph wraps text to a width, or to 80 for 0, with each line indented.
func Paragraph(text, indent string, width int) string {
	if width == 0 {
		width = 80
	}
	return indent + strings.ReplaceAll(wrap(text, max(20, width-1-len(indent))), "\n", "\n"+indent)
}
