package picture

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

type colour [3]float64

func rgb(hex int) colour {
	return colour{float64(hex >> 16), float64(hex >> 8 & 0xff), float64(hex & 0xff)}
}

func (c colour) String() string { return fmt.Sprintf("#%02x%02x%02x", int(c[0]), int(c[1]), int(c[2])) }

func (c colour) towards(other colour, part float64) colour {
	for i := range c {
		c[i] = math.Round(c[i] + part*(other[i]-c[i]))
	}
	return c
}

// tint is pale enough to put dark text on.
func (c colour) tint() colour { return c.towards(rgb(0xffffff), 0.78) }

// classColours stay apart under the common kinds of colour blindness: seven
// by Okabe and Ito, then three by Paul Tol.
var classColours = []colour{
	rgb(0xe69f00), rgb(0x0072b2), rgb(0x009e73), rgb(0xcc79a7), rgb(0x56b4e9), rgb(0xd55e00), rgb(0xf0e442),
	rgb(0x332288), rgb(0x882255), rgb(0x999933),
}

// shades is how often each of those serves: as it is, lighter and darker.
const shades = 3

// numberColours run from low to high, ever darker, so they work in grey too.
var numberColours = []colour{rgb(0xdcc51f), rgb(0x5ec962), rgb(0x21918c), rgb(0x3b528b), rgb(0x482475)}

var otherColour, rateColour = rgb(0xa8adb3), rgb(0xa84300)

const (
	ink      = "#1f2328"
	faintInk = "#59636e"
	line     = "#8c959f"
	track    = "#e6e8eb"
	litInk   = "#0b57d0"
)

// A palette colours a model's answers.
type palette struct {
	model     *model.Model
	names     shortNames // of the classes
	classes   []int32    // that have a colour of their own, in order
	low, high float64    // the range of the means, or rates, that are drawn
	rated     int        // the class whose rate gives the colour, or model.None
}

// newPalette gives a colour to each class that is drawn, and then to the commonest, or spans the nodes' means.
func newPalette(m *model.Model, t model.Tree, drawn []int) palette {
	p := palette{model: m, names: shortCategories(&m.Label, widestName), low: math.Inf(1), high: math.Inf(-1), rated: model.None}
	answers := map[int32]int{}
	for _, node := range drawn {
		p.low, p.high, answers[t[node].Class] = min(p.low, t[node].Value), max(p.high, t[node].Value), 1
	}
	counts := slices.SortedStableFunc(slices.Values(t[0].Counts), func(a, b model.Count) int {
		return cmp.Or(answers[b.Class]-answers[a.Class], cmp.Compare(b.Support, a.Support))
	})
	for _, count := range counts[:min(len(counts), shades*len(classColours))] {
		p.classes = append(p.classes, count.Class)
	}
	slices.Sort(p.classes)
	return p
}

// shadeBy colours nodes by a class's rate, from none to the highest that is drawn.
func (p *palette) shadeBy(class int, t model.Tree, drawn []int) {
	p.rated, p.low, p.high = class, 0, 0
	for _, node := range drawn {
		p.high = max(p.high, t[node].RawShare(class))
	}
	p.high = cmp.Or(p.high, 1)
}

func (p palette) className(class int) string {
	return p.names[show.Word(p.model.Label.Categories[class])]
}

// ofRate is a fill for a place in the range of rates. Dark text can be read on all of them.
func ofRate(place float64) colour { return rgb(0xffffff).towards(rgb(0xf7ad72), place) }

// fill is the ground of a box that is shaded.
func (p palette) fill(n *model.Node) colour {
	if p.rated != model.None {
		return ofRate(p.place(n.RawShare(p.rated)))
	}
	return p.ofNode(n).tint()
}

func (p palette) ofClass(class int32) colour {
	if i := slices.Index(p.classes, class); i >= 0 {
		return classColours[i%len(classColours)].towards(rgb(0xffffff*(i/len(classColours)%2)), 0.45*min(1, float64(i/len(classColours))))
	}
	return otherColour
}

// place is where a number lies in the range, from 0 to 1.
func (p palette) place(x float64) float64 {
	if p.high <= p.low {
		return 0.5
	}
	return max(0, min(1, (x/2-p.low/2)/(p.high/2-p.low/2)))
}

func ofPlace(place float64) colour {
	at := place * float64(len(numberColours)-1)
	i := max(0, min(int(at), len(numberColours)-2))
	return numberColours[i].towards(numberColours[i+1], at-float64(i))
}

func (p palette) ofNode(n *model.Node) colour {
	if p.rated != model.None {
		return rateColour
	}
	if p.model.IsRegression() {
		return ofPlace(p.place(n.Value))
	}
	return p.ofClass(n.Class)
}

// A segment is part of a bar.
type segment struct {
	share  float64
	colour colour
}

// bar is a node's mix of classes, or how far up the range its mean is.
func (p palette) bar(n *model.Node) []segment {
	if p.rated != model.None {
		return []segment{{n.RawShare(p.rated), rateColour}}
	}
	if p.model.IsRegression() {
		return []segment{{0.04 + 0.96*p.place(n.Value), p.ofNode(n)}}
	}
	var bar []segment
	rest := 1.0
	for _, class := range p.classes {
		if share := n.RawShare(int(class)); share > 0 {
			bar, rest = append(bar, segment{share, p.ofClass(class)}), rest-share
		}
	}
	if rest > 1e-9 {
		bar = append(bar, segment{rest, otherColour})
	}
	return bar
}

// A key is one entry of a legend.
type key struct {
	text   string
	colour colour
}

func (p palette) legend() (keys []key) {
	if p.rated != model.None {
		for _, place := range []float64{0, 0.25, 0.5, 0.75, 1} {
			keys = append(keys, key{value.FinePercent(place * p.high), ofRate(place)})
		}
		return keys
	}
	if p.model.IsRegression() {
		if p.high <= p.low {
			return nil
		}
		for i := range numberColours {
			place := float64(i) / float64(len(numberColours)-1)
			keys = append(keys, key{show.BriefBeside(p.low*(1-place)+p.high*place, p.high-p.low), numberColours[i]})
		}
		return keys
	}
	for _, class := range p.classes {
		keys = append(keys, key{p.className(int(class)), p.ofClass(class)})
	}
	if others := len(p.model.Label.Categories) - len(p.classes); others > 0 {
		keys = append(keys, key{show.Plural(others, "other class", "other classes"), otherColour})
	}
	return keys
}
