package picture

import (
	"cmp"
	"math"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
)

const metGround = "#fff1c2"

// card draws a scorecard as a table, with a bar for each line's points.
func card(v show.View) string {
	const size, rowHeight, gap, barRoom, widestValues = 13.0, 19.0, 18.0, 160.0, 30
	sheet := show.ForSQL.Sheet(v.Model, v.Card)
	valuesOf := func(e *show.Entry) []string {
		lines := show.WrapList(e.Values, func(line string) bool { return ems(line) <= widestValues })
		for i := range lines {
			lines[i] = shorten(lines[i], 2*widestValues)
		}
		return lines
	}
	var names, values, points float64
	for _, term := range sheet.Terms {
		names = max(names, ems(shorten(term.Columns, widestValues))*size*boldness)
		for _, e := range term.Entries {
			points = max(points, ems(e.Points)*size*boldness)
			for _, line := range valuesOf(&e) {
				values = max(values, ems(line)*size)
			}
		}
	}
	valuesAt := margin + names + gap
	pointsAt := valuesAt + values + gap + points
	zero, right := pointsAt+gap+barRoom/2, pointsAt+gap+barRoom

	var c canvas
	title, notes := shorten(cmp.Or(sqltext.Visible(v.Title), sheet.Label), widestTitle), []string{"S" + sheet.Opening[1:] + ".", sheet.Closing}
	if v.Met != nil {
		notes = append(notes, "The marked lines come to "+show.Grouped(v.Card.Total(v.Met))+".")
	}
	headerWidth, y := c.header(title, notes, nil, right)
	for _, term := range sheet.Terms {
		c.rect(margin, y, right-margin, 1, fill(track))
		y += 4
		c.text(margin, y+size+1, size, strong, shorten(term.Columns, widestValues))
		for _, e := range term.Entries {
			lines := valuesOf(&e)
			if e.IsMet(v.Met) {
				c.rect(valuesAt-5, y, right-valuesAt+5, rowHeight*float64(len(lines)), `rx="4" `+fill(metGround))
			}
			c.text(pointsAt, y+size+1, size, `text-anchor="end" `+strong, e.Points)
			colour := classColours[0]
			if e.Strength < 0 {
				colour = classColours[1]
			}
			c.rect(zero+min(0, e.Strength)*barRoom/2, y+4, math.Abs(e.Strength)*barRoom/2, rowHeight-8, fill(colour))
			c.rect(zero-0.5, y, 1, rowHeight*float64(len(lines)), fill(line))
			for _, text := range lines {
				c.text(valuesAt, y+size+1, size, normal, text)
				y += rowHeight
			}
		}
		y += 4
	}
	return c.svg("Scorecard for "+title, max(right, margin+headerWidth)+margin, y+margin)
}

// cardInDOT is a graph of one node, whose label is a table.
func cardInDOT(v show.View) string {
	sheet, escape := show.ForSQL.Sheet(v.Model, v.Card), strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`).Replace
	var c canvas
	c.add("digraph {\n" + `card [shape=plain, fontname="Helvetica", label=<<table border="0">`)
	c.add(`<tr><td colspan="3" align="left"><b>%s</b>: %s</td></tr>`, escape(cmp.Or(sqltext.Visible(v.Title), sheet.Label)), escape(sheet.Opening))
	for _, term := range sheet.Terms {
		name := term.Columns
		for _, e := range term.Entries {
			ground := "#ffffff"
			if e.IsMet(v.Met) {
				ground = metGround
			}
			c.add(`<tr><td align="left">%s</td><td align="left" bgcolor="%s">%s</td><td align="right">%s</td></tr>`, escape(name), ground, escape(e.Values), e.Points)
			name = ""
		}
	}
	c.add(`<tr><td colspan="3" align="left">%s</td></tr></table>>]`+"\n}", sheet.Closing)
	return c.String()
}
