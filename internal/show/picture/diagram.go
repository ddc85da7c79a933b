package picture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A diagram is the content of a picture of a tree, for SVG and DOT alike.
type diagram struct {
	title, subtitle string
	legend          []key
	boxes           []*box // in preorder

	classes, columns, stems shortNames           // stems are the columns' names within those of derived features
	categories              map[int32]shortNames // of each feature
}

// A box is a node, a folded subtree, or the branches left out of a wide test.
type box struct {
	branch   []string // the lines on the edge that leads here
	heading  string
	details  []string
	tooltip  string
	bar      []segment
	colour   colour
	fill     colour
	isAnswer bool
	isFolded bool
	isShaded bool
	isLit    bool
	number   string // of the node

	parent   *box
	children []*box
	depth    int
	place
}

const (
	// A tree with more than mostLeaves is folded to foldedLeaves, keeping the
	// nodes with most rows. With max_depth the user has chosen, up to mostAsked.
	mostLeaves   = 64
	foldedLeaves = 24
	mostAsked    = 1024

	// A test with more than mostBranches shows its shownBranches largest.
	mostBranches  = 32
	shownBranches = 12

	valuesOnEdge = 6
)

func newDiagram(v show.View) diagram {
	m, t := v.Model, v.Tree()
	room := mostAsked
	if v.MaxDepth == model.None && t.Leaves() > mostLeaves {
		room = foldedLeaves
	}
	drawn, branches := v.Unfold(room, mostBranches, shownBranches)
	colours, leaves := newPalette(m, t, drawn), t.LeavesBelow()
	if v.Class != model.None {
		colours.shadeBy(v.Class, t, drawn)
	}
	d := diagram{title: shorten(sqltext.Visible(cmp.Or(v.Title, m.Label.Name)), widestTitle), legend: colours.legend()}
	d.classes, d.columns, d.stems, d.categories = colours.names, shortColumns(m, widestName), shortColumns(m, widestLabel), map[int32]shortNames{}

	boxes, folded := map[int]*box{}, false
	for _, node := range drawn {
		n := &t[node]
		b := &box{bar: colours.bar(n), colour: colours.ofNode(n), fill: colours.fill(n), isAnswer: branches[node] == nil, tooltip: show.StatsText(m, t, node)}
		b.heading, b.details = d.boxText(m, t, node, b.isAnswer)
		b.number, b.isLit, b.isShaded = fmt.Sprint("#", node), v.IsLit(node), b.isAnswer || v.Class != model.None
		if v.Class != model.None {
			b.details = []string{show.Size(m.Header, n.Support), value.FinePercent(n.RawShare(v.Class)) + " are " + colours.className(v.Class)}
		}
		b.isFolded = b.isAnswer && !n.IsLeaf()
		if b.isFolded {
			b.details, folded = append(b.details, fmt.Sprintf("%d leaves folded", leaves[node])), true
		}
		if node > 0 {
			b.branch, b.tooltip = d.edgeText(m, t, node), shorten(show.BranchText(m, t, node, 50), 200)+": "+b.tooltip
			d.attach(b, boxes[int(n.Parent)])
		} else {
			d.boxes = append(d.boxes, b)
		}
		boxes[node] = b
	}
	for _, node := range drawn {
		if rest := otherBranches(m, t, node, branches[node]); rest != nil {
			d.attach(rest, boxes[node])
			folded = true
		}
	}
	d.subtitle = show.Size(m.Header, t[0].Support) + ", " + show.Plural(leaves[0], "leaf", "leaves") + v.WhichTree()
	if v.Class != model.None {
		d.subtitle += "; shaded by the rate of " + colours.className(v.Class)
	}
	if v.Lit != model.None {
		d.subtitle += fmt.Sprintf("; the row ends at #%d", v.Lit)
	}
	if folded {
		d.subtitle += "; dashed boxes are folded"
	}
	return d
}

func (d *diagram) attach(b, parent *box) {
	b.parent, b.depth = parent, parent.depth+1
	parent.children, d.boxes = append(parent.children, b), append(d.boxes, b)
}

// otherBranches is a box for a test's branches that are not shown, if any.
func otherBranches(m *model.Model, t model.Tree, node int, shown []int) *box {
	count, support := 0, 0.0
	for child := range t.Children(node) {
		if !slices.Contains(shown, child) {
			count, support = count+1, support+t[child].Support
		}
	}
	if shown == nil || count == 0 {
		return nil
	}
	return &box{branch: []string{"others"}, heading: fmt.Sprintf("%d more branches", count), details: []string{show.Size(m.Header, support)}, colour: otherColour, isFolded: true}
}

func (d *diagram) boxText(m *model.Model, t model.Tree, node int, isAnswer bool) (heading string, details []string) {
	n := &t[node]
	detail := show.Size(m.Header, n.Support)
	switch {
	case !m.Kind.KnowsLabels():
	case !isAnswer && m.IsRegression():
		detail += ", mean " + show.Answer(m, t, node)
	case isAnswer && m.IsRegression():
		detail += ", sd " + show.Brief(show.Stddev(m, n))
	case isAnswer && n.Shares != nil:
		detail = value.Percent(m.Confidence(n)) + " likely, " + detail
	case isAnswer && len(n.Counts) > 1:
		detail = value.Percent(m.Confidence(n)) + " of " + detail
	}
	if isAnswer && m.Label.Traits.Has(schema.ByNumber) { // a bare 0 or 1 would say nothing
		return shorten(sqltext.Visible(m.Label.Name), widestLabel) + " = " + show.Answer(m, t, node), []string{detail}
	} else if isAnswer {
		return d.classes.of(show.Answer(m, t, node), widestName), []string{detail}
	}
	f := &m.Features[n.Feature]
	if f.Derivation == nil {
		return d.columns[sqltext.Visible(f.Name)], []string{detail}
	}
	// Only the column's name is shortened, as the rest says what is asked.
	name := f.Derivation.Features(d.stems[sqltext.Visible(f.Derivation.Plain.Name)])[f.Output].Name
	return shorten(sqltext.Visible(name), 2*widestName), []string{detail}
}

func (d *diagram) edgeText(m *model.Model, t model.Tree, node int) []string {
	when := &t[node].When
	relation, values := show.Outcome(&m.Features[t[t[node].Parent].Feature], when, valuesOnEdge)
	lines := []string{relation + " " + values[0]}
	if !when.HasLow() && !when.HasHigh() || m.Features[t[t[node].Parent].Feature].NegatedName != "" {
		feature := t[t[node].Parent].Feature
		if d.categories[feature] == nil {
			d.categories[feature] = shortCategories(&m.Features[feature], widestName)
		}
		lines = wrap(values, d.categories[feature], widestName, widestLabel)
	}
	if tail := show.OrNull(when); tail != "" {
		lines = append(lines, strings.TrimSpace(tail))
	}
	return lines
}
