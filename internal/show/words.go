package show

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Drawings are for people, so they spell things briefly rather than as SQL.

// Word is a value without quotes, unless it could then be misread.
func Word(v value.Value) string {
	text := sqltext.Visible(v.String())
	if v.Type() == value.TextType && (text == "" || text == "NULL" || text != strings.TrimSpace(text) || strings.Contains(text, ", ")) {
		return "'" + text + "'"
	}
	return text
}

// Brief is a number in about four digits, or all those of its whole part.
func Brief(x float64) string { return BriefBeside(x, x) }

// BriefBeside keeps four digits of x, and more if its spread is small beside it.
func BriefBeside(x, spread float64) string {
	digits := 4
	if size := math.Abs(x); size >= 1000 && size < 1e15 {
		digits = int(math.Log10(size)) + 1
	}
	if ratio := math.Abs(x / spread); ratio > 100 && ratio < 1e17 {
		digits = max(digits, int(math.Log10(ratio))+3)
	}
	return value.FormatNumber(value.Round(x, min(digits, 17)))
}

// Size is a support with its unit: rows, unless it is a sum of weights.
func Size(h *model.Header, support float64) string {
	switch {
	case !h.CountsRows():
		return "weight " + Brief(support)
	case support == 1:
		return "1 row"
	}
	return Brief(support) + " rows"
}

// Plural is a count with its noun.
func Plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// Grouped is a number with commas between its thousands.
func Grouped(x float64) string {
	if size := math.Abs(x); size < 1000 || size >= 1e15 {
		return value.FormatNumber(x + 0)
	}
	return humanize.Commaf(x)
}

var listItem = pattern.Lazy(`.*?[,;] |.+`)

// WrapList breaks a text after its commas and semicolons, into as few lines as fit.
func WrapList(text string, fits func(line string) bool) (lines []string) {
	for _, part := range listItem().FindAllString(text, -1) {
		if last := len(lines) - 1; last >= 0 && fits(lines[last]+part) {
			lines[last] += part
		} else {
			lines = append(lines, part)
		}
	}
	for i := range lines {
		lines[i] = strings.TrimSuffix(lines[i], " ")
	}
	return lines
}
