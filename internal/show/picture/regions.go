package picture

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

const plotWidth, plotHeight, plotTicks = 640.0, 460.0, 7

// A plot is the plane of two features.
type plot struct {
	canvas
	model   *model.Model
	x, y    *axis
	colours palette
}

// Regions is an SVG of the rectangles that a tree cuts two features into,
// with the points of source, which may be nil.
func Regions(m *model.Model, xName, yName string, source stream.Source) (string, error) {
	t, forest := m.Single()
	x, xErr := newAxis(m, xName)
	y, yErr := newAxis(m, yName)
	if err := cmp.Or(forest, xErr, yErr); err != nil {
		return "", err
	} else if x.number == y.number {
		return "", errors.New("x and y are the same feature; name two different ones")
	}
	var points sample
	if source != nil {
		var err error
		if points, err = readSample(m, source, x, y); err != nil {
			return "", err
		}
	}
	held := map[int]float64{}
	for _, feature := range t.Tested() {
		if feature != x.number && feature != y.number {
			held[feature] = points.typical(m, feature)
		}
	}
	p, areas := &plot{model: m, x: x, y: y}, patches(t, x, y, held)
	p.fit(areas, points)

	title := shorten(sqltext.Visible(m.Label.Name), widestName) + " by " + x.title + " and " + y.title
	left := 36.0
	for _, tick := range y.ticks(plotTicks) {
		left = max(left, 36+ems(tick.text)*detailSize)
	}
	headerWidth, top := p.header(title, p.notes(held, points), p.colours.legend(), left+plotWidth)
	p.add(`<g transform="translate(%.1f %.1f)">`, margin+left, top)
	var tiles []tile
	for _, area := range areas {
		tiles = append(tiles, p.patch(area)...)
	}
	p.points(points)
	p.label(tiles)
	below := p.axes(left)
	p.add("</g>")
	return p.svg(title, max(headerWidth, left+plotWidth+margin)+2*margin, top+plotHeight+below+margin), nil
}

func (a *axis) hasPlace(row []float64) bool {
	x := row[a.number]
	return !math.IsNaN(x) && (a.Kind != schema.Categorical || x != schema.Unseen)
}

// fit sizes the axes to the points, or without any to the thresholds.
func (p *plot) fit(areas []patch, points sample) {
	for _, row := range points.rows {
		p.x.include(row[p.x.number])
		p.y.include(row[p.y.number])
	}
	for _, area := range areas {
		for a, c := range map[*axis]*model.Condition{p.x: area.x, p.y: area.y} {
			if points.rows == nil && c != nil && c.HasHigh() {
				a.include(c.High)
			}
		}
	}
	room := 0.04
	if points.rows == nil {
		room = 0.3
	}
	p.x.pad(room)
	p.y.pad(room)
	// The points have answers from all of the tree, not only from this slice.
	p.colours = newPalette(p.model, p.model.Trees[0], ints.UpTo(len(p.model.Trees[0])))
}

func (p *plot) notes(held map[int]float64, points sample) []string {
	var fixed, notes []string
	columns := shortColumns(p.model, widestName)
	for _, feature := range p.model.Trees[0].Tested() {
		if x, isHeld := held[feature]; isHeld {
			f := &p.model.Features[feature]
			text := show.Word(f.Decode(x))
			if f.Kind == schema.Numeric && x == x && !f.IsClock() {
				text = value.FormatNumber(value.Round(x, 7))
			}
			fixed = append(fixed, columns.of(sqltext.Visible(f.Name), widestName)+" = "+shorten(text, widestName))
		}
	}
	const mostListed, noteWidth = 24, 50
	if len(fixed) > mostListed {
		fixed = append(fixed[:mostListed], fmt.Sprintf("+%d more", len(fixed)-mostListed))
	}
	notes = wrap(fixed, nil, noteWidth, noteWidth)
	if notes != nil {
		notes[0] = "Held fixed: " + notes[0]
	}
	if points.total > len(points.rows) {
		notes = append(notes, fmt.Sprintf("The points are %d of %d rows, drawn at random.", len(points.rows), points.total))
	}
	if hidden := len(slices.DeleteFunc(slices.Clone(points.rows), func(row []float64) bool { return p.x.hasPlace(row) && p.y.hasPlace(row) })); hidden > 0 {
		notes = append(notes, fmt.Sprintf("Not drawn: %d of %d points, which are NULL or a new category on an axis.", hidden, len(points.rows)))
	}
	if len(held) > 0 && points.total > 0 {
		notes = append(notes, "The points differ in what is held fixed, so they need not match their region.")
	}
	return notes
}

// A tile is one rectangle of a patch, in pixels.
type tile struct {
	node                int
	x, y, width, height float64
}

func (p *plot) patch(area patch) (tiles []tile) {
	colour := p.colours.ofNode(&p.model.Trees[0][area.node])
	for _, xs := range p.x.spans(area.x) {
		for _, ys := range p.y.spans(area.y) {
			t := tile{area.node, xs[0] * plotWidth, (1 - ys[1]) * plotHeight, (xs[1] - xs[0]) * plotWidth, (ys[1] - ys[0]) * plotHeight}
			if t.width >= 0.2 && t.height >= 0.2 {
				p.rect(t.x, t.y, t.width, t.height, fill(colour.towards(rgb(0xffffff), 0.68))+` stroke="#ffffff" stroke-width="1.2"`)
				tiles = append(tiles, t)
			}
		}
	}
	return tiles
}

// label writes the answer on the largest tile, and on each that has room for it.
func (p *plot) label(tiles []tile) {
	tree := p.model.Trees[0]
	tiles = slices.DeleteFunc(tiles, func(t tile) bool { // others may lie over these
		feature := int(tree[t.node].Feature)
		return feature == p.x.number && p.x.Cuts != nil || feature == p.y.number && p.y.Cuts != nil
	})
	slices.SortStableFunc(tiles, func(a, b tile) int { return cmp.Compare(b.width*b.height, a.width*a.height) })
	for i, t := range tiles {
		text := p.colours.names.of(show.Answer(p.model, tree, t.node), widestName)
		if width := ems(text)*labelSize + 6; i == 0 || t.height > 22 && t.width > width+4 {
			x, y := min(t.x+2, plotWidth-width), min(t.y+3, plotHeight-16)
			p.rect(x, y, width, 16, `rx="3" fill="#ffffff" fill-opacity="0.8"`)
			p.text(x+3, y+12, labelSize, normal, text)
		}
	}
}

// points draws the rows that have both values, spread out within a category's band.
func (p *plot) points(points sample) {
	random := rand.New(rand.NewPCG(0, 0))
	place := func(a *axis, row []float64) float64 {
		x := row[a.number]
		if !a.hasPlace(row) {
			return math.NaN()
		} else if a.Kind == schema.Categorical {
			x += 0.7 * (random.Float64() - 0.5)
		}
		return a.at(x)
	}
	radius := 3.6
	if len(points.rows) > 400 {
		radius = 2.6
	}
	for _, row := range points.rows {
		x, y, label, colour := place(p.x, row), place(p.y, row), row[len(row)-1], otherColour
		if label == label && p.model.IsRegression() {
			colour = ofPlace(p.colours.place(label))
		} else if label == label {
			colour = p.colours.ofClass(int32(label))
		}
		if x == x && y == y {
			p.add(`<circle cx="%.1f" cy="%.1f" r="%g" fill="%v" stroke="#ffffff" stroke-width="0.6"/>`, x*plotWidth, (1-y)*plotHeight, radius, colour)
		}
	}
}

// axes draws the frame, ticks and titles, and returns the room taken below.
func (p *plot) axes(left float64) (below float64) {
	p.rect(0, 0, plotWidth, plotHeight, `fill="none" stroke="`+line+`"`)
	for _, tick := range p.y.ticks(plotTicks) {
		y := (1 - tick.at) * plotHeight
		p.add(`<path d="M0 %.1fh-5" stroke="%s"/>`, y, line)
		p.text(-8, y+4, detailSize, `text-anchor="end" `+faint, tick.text)
	}
	ticks, widest := p.x.ticks(plotTicks), 0.0
	for _, tick := range ticks {
		widest = max(widest, ems(tick.text)*detailSize)
	}
	upright := (widest+6)*float64(len(ticks)) > plotWidth
	for _, tick := range ticks {
		x := tick.at * plotWidth
		p.add(`<path d="M%.1f %.1fv5" stroke="%s"/>`, x, plotHeight, line)
		if upright {
			p.text(-plotHeight-8, x+4, detailSize, `transform="rotate(-90)" text-anchor="end" `+faint, tick.text)
		} else {
			p.text(x, plotHeight+18, detailSize, centred+faint, tick.text)
		}
	}
	below = 40
	if upright {
		below = widest + 28
	}
	p.text(plotWidth/2, plotHeight+below, headingSize, centred+normal, p.x.title)
	p.text(-plotHeight/2, 12-left, headingSize, `transform="rotate(-90)" `+centred+normal, p.y.title)
	return below
}
