package picture

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A Scale is one axis of a Chart.
type Scale struct {
	Title     string
	Low, High float64
	Kind      schema.Kind // numeric or date
	Notation  schema.Notation
	Unit      string // follows each tick, as % does
}

// A Chart is a small plot whose text can be read at a phone's width.
type Chart struct {
	canvas
	title       string
	x, y        *axis
	left, width float64 // of the plot
	whole       float64 // the width with the labels
}

const (
	chartWidth, chartHeight         = 340.0, 236.0
	chartTop, chartBottom, chartInk = 26.0, 196.0, "#0072b2"
)

// A Point is an x and a y on a chart's scales.
type Point struct{ X, Y float64 }

func (s Scale) axis() *axis {
	a := &axis{Feature: &schema.Feature{Kind: s.Kind, Notation: s.Notation}, low: math.Inf(1), high: math.Inf(-1)}
	a.include(s.Low)
	a.include(s.High)
	if a.low >= a.high {
		a.pad(0)
	}
	return a
}

// ticks groups the digits of large numbers.
func (s Scale) ticks(a *axis, most float64) (ticks []tick, widest float64) {
	ticks = a.ticks(most)
	for i, t := range ticks {
		if x, err := strconv.ParseFloat(t.text, 64); err == nil && math.Abs(x) >= 10_000 {
			t.text = show.Grouped(x)
		}
		ticks[i].text = t.text + s.Unit
		widest = max(widest, ems(ticks[i].text)*detailSize)
	}
	return ticks, widest
}

// NewChart draws the axes. The title is for those who cannot see it.
func NewChart(title string, x, y Scale) *Chart { return newChart(title, x, y, chartWidth) }

// NewWideChart is NewChart for a long series.
func NewWideChart(title string, x, y Scale) *Chart { return newChart(title, x, y, 1.5*chartWidth) }

func newChart(title string, x, y Scale, whole float64) *Chart {
	c := &Chart{title: title, x: x.axis(), y: y.axis(), whole: whole}
	yTicks, widest := y.ticks(c.y, 5)
	c.left = min(widest, chartWidth/2) + 8
	c.width = whole - c.left - 16
	c.text(0, 12, labelSize, faint, shorten(y.Title, 26))
	for _, t := range yTicks {
		y := chartBottom - t.at*(chartBottom-chartTop)
		c.add(`<path d="M%.1f %.1fh%.1f" stroke="%s"/>`, c.left, y, c.width, track)
		c.text(c.left-6, y+4, detailSize, `text-anchor="end" `+faint, t.text)
	}
	c.add(`<path d="M%.1f %.1fh%.1f" stroke="%s"/>`, c.left, chartBottom, c.width, line)
	xTicks, _ := x.ticks(c.x, 6)
	free := 0.0
	for _, t := range xTicks {
		x, half := c.left+t.at*c.width, ems(t.text)*detailSize/2
		if middle := max(half, min(x, whole-half)); middle-half >= free {
			c.add(`<path d="M%.1f %.1fv4" stroke="%s"/>`, x, chartBottom, line)
			c.text(middle, chartBottom+16, detailSize, centred+faint, t.text)
			free = middle + half + 4
		}
	}
	c.text(c.left+c.width/2, chartHeight-4, labelSize, centred+faint, shorten(x.Title, 24))
	return c
}

func (c *Chart) place(p Point) (x, y float64) {
	return c.left + c.x.at(p.X)*c.width, chartBottom - c.y.at(p.Y)*(chartBottom-chartTop)
}

func (c *Chart) spell(points []Point) string {
	var path strings.Builder
	for _, p := range points {
		x, y := c.place(p)
		fmt.Fprintf(&path, "%.1f,%.1f ", x, y)
	}
	return path.String()
}

func (c *Chart) polyline(points []Point, style string) {
	c.add(`<polyline points="%s" fill="none" stroke-linejoin="round" %s/>`, c.spell(points), style)
}

// Line joins points.
func (c *Chart) Line(points []Point) { c.polyline(points, `stroke="`+chartInk+`" stroke-width="2.2"`) }

// An Ink is the colour of a series' line.
type Ink string

// The inks differ also for those who cannot tell red from green.
const Past, Backtest, Future Ink = "#6b7280", "#d55e00", chartInk

// Trace joins the many points of a series with a thin line.
func (c *Chart) Trace(points []Point, ink Ink) {
	const fewPoints = 100
	width := 1.0
	if len(points) < fewPoints {
		width = 1.6
	}
	if len(points) == 1 { // which its round ends make a dot
		points, width = []Point{points[0], points[0]}, 4
	}
	c.polyline(points, fmt.Sprintf(`stroke="%s" stroke-width="%g" stroke-linecap="round"`, ink, width))
}

// Band shades the area between two lines.
func (c *Chart) Band(lows, highs []Point) {
	back := slices.Clone(highs)
	slices.Reverse(back)
	c.add(`<polygon points="%s" fill="%s" fill-opacity="0.28"/>`, c.spell(slices.Concat(lows, back)), chartInk)
}

// Guide is a dashed line to compare with.
func (c *Chart) Guide(from, to Point) {
	c.polyline([]Point{from, to}, `stroke="`+line+`" stroke-dasharray="4 4"`)
}

// Dots marks points.
func (c *Chart) Dots(points []Point) {
	for _, p := range points {
		x, y := c.place(p)
		c.add(`<circle cx="%.1f" cy="%.1f" r="3.5" fill="%s" stroke="#ffffff"/>`, x, y, chartInk)
	}
}

// Block fills the rectangle between its lower left and upper right corners, with a strength up to 1.
func (c *Chart) Block(from, to Point, strength float64) {
	left, bottom := c.place(from)
	right, top := c.place(to)
	c.rect(left, top, max(0, right-left-0.6), bottom-top, fmt.Sprintf(`fill="%s" fill-opacity="%.2f"`, chartInk, strength))
}

// SVG is an element for an HTML page, which gives it its size and font.
func (c *Chart) SVG() string {
	return fmt.Sprintf(`<svg class="chart" viewBox="0 0 %g %g" role="img" aria-label="%s">%s</svg>`, c.whole, chartHeight, html.EscapeString(c.title), c.String())
}
