// Package picture draws a tree as SVG or Graphviz source, and its regions as SVG.
package picture

import (
	"fmt"
	"html"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
)

// SVG is a finished picture of a tree or a scorecard.
func SVG(v show.View) string {
	if v.Card != nil {
		return card(v)
	}
	const narrowestLegend = 420
	d := newDiagram(v)
	treeWidth, treeHeight := layOut(d.boxes)
	var c canvas
	headerWidth, top := c.header(d.title, []string{d.subtitle}, d.legend, max(treeWidth, narrowestLegend))
	width := max(treeWidth, headerWidth)

	c.add(`<g transform="translate(%.1f %.1f)">`, margin+(width-treeWidth)/2, top)
	for _, lit := range []bool{false, true} { // lit edges lie on top
		for _, b := range d.boxes[1:] {
			if b.isLit == lit {
				c.edge(b)
			}
		}
	}
	for _, b := range d.boxes {
		c.box(b)
	}
	c.add("</g>")
	return c.svg("Decision tree for "+d.title, width+2*margin, top+treeHeight+margin)
}

const litStroke = `stroke="` + litInk + `" stroke-width="3.5"`

// edge runs down from the parent, across, and down through the label to b.
func (c *canvas) edge(b *box) {
	parent, across := b.parent, b.across
	corner := math.Copysign(min(6, math.Abs(b.x-parent.x)), b.x-parent.x)
	stroke := `stroke="` + line + `" stroke-width="1.2"`
	if b.isLit {
		stroke = litStroke
	}
	c.add(`<path d="M%.1f %.1fV%.1fH%.1fq%.1f 0 %.1f 6V%.1f" fill="none" %s/>`,
		parent.x, parent.y+parent.height, across, b.x-corner, corner, corner, b.y, stroke)

	top := b.y - 12 - b.labelHeight()
	c.rect(b.x-b.labelWidth/2, top, b.labelWidth, b.labelHeight(), fill("#ffffff"))
	for i, text := range b.branch {
		c.text(b.x, top+lineHeight*float64(i+1)-1.5, labelSize, centred+normal, text)
	}
}

func (c *canvas) box(b *box) {
	left, corners, ground, stroke := b.x-b.width/2, `rx="4" `, fill("#ffffff"), `stroke="`+faintInk+`"`
	if b.isAnswer {
		corners, stroke = `rx="10" `, fmt.Sprintf(`stroke="%v" stroke-width="1.5"`, b.colour)
	}
	if b.isShaded {
		ground = fill(b.fill)
	}
	if b.isLit {
		stroke = litStroke
	}
	style := corners + ground + " " + stroke
	if b.isFolded {
		style += ` stroke-dasharray="5 3"`
	}
	c.add("<g><title>%s</title>", html.EscapeString(b.tooltip))
	c.rect(left, b.y, b.width, b.height, style)
	if b.number != "" {
		c.text(left+3, b.y-4, numberSize, faint, b.number)
	}
	c.text(b.x, b.y+20, headingSize, centred+strong, b.heading)
	for i, detail := range b.details {
		c.text(b.x, b.y+20+lineHeight*float64(i+1), detailSize, centred+faint, detail)
	}
	x, y, length := left+padding, b.y+b.height-padding-barHeight, b.width-2*padding
	c.rect(x, y, length, barHeight, fill(track))
	for _, s := range b.bar {
		c.rect(x, y, s.share*length, barHeight, fill(s.colour))
		x += s.share * length
	}
	c.add("</g>")
}
