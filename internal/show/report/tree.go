package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// tree is a single tree as an outline that folds, and as rules.
type tree struct {
	Root                   *branch
	Leaves, Heading        string
	Rules, MoreRules       []rule
	RulesLeftOut           int
	Lists                  []longList
	IsSmoothed, IsWeighted bool
	HasOwnRates            bool
	Form                   *form // nil if the tree is too large to carry along
}

// A branch is a node, and what is drawn below it.
type branch struct {
	rule
	Node     int
	Children []*branch
	IsOpen   bool
	Rule     string // all that leads to a node without drawn branches
	LeftOut  string // what lies below and is not drawn
}

// A rule is a condition, and the answer for the rows that meet it.
type rule struct {
	Condition, Answer, Rows string
	OwnRate                 string  // of its training rows, where smoothing has moved the answer far from that
	Length                  float64 // of its bar
}

const (
	mostTips, openTips    = 1200, 10
	mostBranches, deepest = 60, 40
	firstRules, mostRules = 8, 100
)

// A describer words the nodes of a tree.
type describer struct {
	*judgement
	wording
	nodes       model.Tree
	hasOwnRates bool
	low, high   float64 // of a regression's answers
}

func (j *judgement) tree() *tree {
	d := describer{judgement: j, nodes: j.Model.Trees[0], wording: wording{numbers: map[string]int{}, people: map[*schema.Feature]bool{}}}
	for i := range d.nodes {
		d.low, d.high = min(d.low, d.nodes[i].Value), max(d.high, d.nodes[i].Value)
	}
	t := &tree{Root: d.outline(), Leaves: show.Plural(d.nodes.Leaves(), "leaf", "leaves"), Heading: "answer"}
	t.IsSmoothed, t.IsWeighted = options.Or(j.options.Smooth, 0) > 0, !j.Model.CountsRows()
	if j.class != model.None {
		t.Heading = "chance of " + className(&j.Model.Label, j.class)
	}
	leaves := slices.DeleteFunc(ints.UpTo(len(d.nodes)), func(node int) bool { return !d.nodes[node].IsLeaf() })
	slices.SortStableFunc(leaves, func(a, b int) int { return cmp.Compare(d.nodes[b].Support, d.nodes[a].Support) })
	first, last := min(len(leaves), firstRules), min(len(leaves), mostRules)
	t.Rules, t.MoreRules, t.RulesLeftOut = d.rules(leaves[:first]), d.rules(leaves[first:last]), len(leaves)-last
	if t.Form = j.form(&d.wording); t.Form != nil {
		for i := range t.Form.Nodes {
			t.Form.Nodes[i].Way, t.Form.Nodes[i].Answer = d.way(i), d.answer(i)
		}
	}
	t.Lists, t.HasOwnRates = d.Lists, d.hasOwnRates
	return t
}

func (d *describer) describe(node int, condition string) rule {
	n := &d.nodes[node]
	r := rule{Condition: condition, Rows: size(n.Support, !d.Model.CountsRows())}
	switch {
	case d.Model.IsRegression():
		r.Answer, r.Length = d.prediction(node), length((n.Value/2-d.low/2)/(d.high/2-d.low/2))
	case d.class != model.None:
		r.Answer, r.Length = percent(n.Share(d.class)), length(n.Share(d.class))
		if own := n.RawShare(d.class); isFar(own, n.Share(d.class)) {
			r.OwnRate, d.hasOwnRates = percent(own), true
		}
	default:
		r.Answer, r.Length = breakable.Replace(d.prediction(node))+" · "+percent(d.Model.Confidence(n)), length(d.Model.Confidence(n))
	}
	return r
}

func isFar(rate, chance float64) bool { return math.Abs(rate-chance) >= 0.1 || rate > 2*chance }

func (d *describer) prediction(node int) string {
	if d.Model.IsRegression() {
		return briefBeside(d.nodes[node].Value, show.Stddev(d.Model, &d.nodes[0]))
	}
	return word(d.Model.Answer(&d.nodes[node]))
}

// way is the condition that leads to a node from its parent.
func (d *describer) way(node int) string {
	if node == 0 {
		return "All rows"
	}
	return d.condition(&d.Model.Features[d.nodes[d.nodes[node].Parent].Feature], &d.nodes[node].When)
}

func (d *describer) outline() *branch {
	view := show.Whole(d.Model)
	view.MaxDepth = deepest
	drawn, shown := view.Unfold(mostTips, mostBranches, mostBranches)
	_, open := view.Unfold(openTips, mostBranches, mostBranches)
	// The largest branches get the first lists, as there may not be room for all.
	for _, node := range slices.SortedStableFunc(slices.Values(drawn), func(a, b int) int { return cmp.Compare(d.nodes[b].Support, d.nodes[a].Support) }) {
		d.way(node) // which notes the node's list of categories, if it is too long to show
	}
	branches, leaves := map[int]*branch{}, d.nodes.LeavesBelow()
	for _, node := range drawn {
		b := &branch{rule: d.describe(node, d.way(node)), Node: node, IsOpen: node == 0 || open[node] != nil}
		hidden := leaves[node]
		for _, child := range shown[node] {
			hidden -= leaves[child]
		}
		if hidden > 0 && !d.nodes[node].IsLeaf() {
			b.LeftOut = show.Plural(hidden, "smaller leaf is", "smaller leaves are") + " not drawn"
		}
		if shown[node] == nil && node > 0 {
			b.Rule = d.ruleOf(node)
		}
		branches[node] = b
		if node > 0 {
			parent := branches[int(d.nodes[node].Parent)]
			parent.Children = append(parent.Children, b)
		}
	}
	return branches[0]
}

// rules words some leaves. Where a class is followed, its highest chance comes first.
func (d *describer) rules(leaves []int) []rule {
	if d.class != model.None {
		slices.SortStableFunc(leaves, func(a, b int) int { return cmp.Compare(d.nodes[b].Share(d.class), d.nodes[a].Share(d.class)) })
	}
	var rules []rule
	for _, leaf := range leaves {
		rules = append(rules, d.describe(leaf, d.ruleOf(leaf)))
	}
	return rules
}

func (d *describer) ruleOf(last int) string {
	var region model.Region
	for _, node := range d.nodes.Path(last) {
		region = region.Narrow(d.nodes, node)
	}
	return d.rule(d.Model, region)
}
