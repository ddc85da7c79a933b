package picture

import (
	"fmt"
	"html"
	"strings"
)

// A canvas gathers the elements of an SVG. Text given to it has already been
// made Visible, and is escaped here.
type canvas struct{ strings.Builder }

const (
	margin = 20.0
	fonts  = "Helvetica, Arial, 'Liberation Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
)

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c *canvas) rect(x, y, width, height float64, style string) {
	c.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" %s/>`, x, y, width, height, style)
}

func (c *canvas) text(x, y, size float64, style, text string) {
	c.add(`<text x="%.1f" y="%.1f" font-size="%g" %s>%s</text>`, x, y, size, style, html.EscapeString(text))
}

func fill[C colour | string](c C) string { return fmt.Sprintf(`fill="%v"`, c) }

// The styles of text.
const (
	centred = `text-anchor="middle" `
	strong  = `font-weight="bold" fill="` + ink + `"`
	normal  = `fill="` + ink + `"`
	faint   = `fill="` + faintInk + `"`
)

// header draws a title, notes and a legend, wrapping the legend at width. It
// returns the size that it took.
func (c *canvas) header(title string, notes []string, legend []key, width float64) (right, bottom float64) {
	const titleSize, swatch = 18.0, 12.0
	y := margin + titleSize - 4
	c.text(margin, y, titleSize, strong, title)
	right = ems(title) * titleSize * boldness
	for _, note := range notes {
		y += 18
		c.text(margin, y, labelSize, faint, note)
		right = max(right, ems(note)*labelSize)
	}
	x := 0.0
	for i, k := range legend {
		size := swatch + 5 + ems(k.text)*labelSize
		if i == 0 || x+size > width {
			x, y = 0, y+21
		}
		c.rect(margin+x, y-10.5, swatch, swatch, `rx="2" stroke="`+line+`" stroke-width="0.5" `+fill(k.colour))
		c.text(margin+x+swatch+5, y, labelSize, normal, k.text)
		right, x = max(right, x+size), x+size+14
	}
	return right, y + 16
}

// svg wraps the elements in a document with a white background.
func (c *canvas) svg(title string, width, height float64) string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0f %.0f" font-family="%s" role="img">
<title>%s</title>
<rect width="100%%" height="100%%" fill="#ffffff"/>
%s</svg>`, width, height, width, height, fonts, html.EscapeString(title), c.String())
}
