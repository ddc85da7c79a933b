package sqlgen

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/export/fork"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// An engine compiles an expression, and cannot do that for megabytes. So large models are given as
// tables of steps, which a small expression walks. Each step looks at one number of the row.

// A slot is one of those numbers: a feature, and what stands for its NULL.
type slot struct {
	feature int
	null    nullAs
}

type nullAs uint8

const (
	lowest nullAs = iota
	highest
	flag // the slot is 1 for NULL, and else 0
	code // the slot is a category's code, as package fork numbers them
)

// A step sends a row one of two ways. A place above 0 is the number of a step; below 0 it is that of an end.
type step struct {
	slot      int
	threshold float64 // the second way is for a number above it
	set       int     // if above 0, it is instead for the codes whose bits are set in the words from this one on
	next      [2]int
}

// wordBits leaves out the sign.
const wordBits = 63

// A walk is how one tree is gone through.
type walk struct{ root, depth int }

// tables have all trees of a model. Like SQL's arrays, their lists are numbered from 1.
type tables struct {
	*model.Model
	slots []slot
	steps []step
	words []int64
	ends  []end
	walks []walk // of each tree

	slotNumbers map[slot]int
}

// An end is a node where rows end.
type end struct{ tree, node int }

func newTables(m *model.Model) *tables {
	ts := &tables{Model: m, slotNumbers: map[slot]int{}}
	for number, t := range m.Trees {
		walks := make([]walk, len(t))
		for node := len(t) - 1; node >= 0; node-- {
			walks[node] = ts.addNode(number, node, walks)
		}
		ts.walks = append(ts.walks, walks[0])
	}
	return ts
}

// addNode is given the walks from the nodes below it.
func (ts *tables) addNode(tree, node int, walks []walk) walk {
	t := ts.Trees[tree]
	exit := func(to int) walk {
		if walks[to].root == 0 { // the node itself
			ts.ends = append(ts.ends, end{tree, node})
			walks[to].root = -len(ts.ends)
		}
		return walks[to]
	}
	feature := int(t[node].Feature)
	if t[node].IsLeaf() {
		return exit(node)
	} else if ts.Features[feature].Kind == schema.Categorical {
		return ts.addGroups(slot{feature, code}, fork.OfCategory(ts.Model, t, node), exit)
	}
	spans, null := fork.OfNumber(t, node)
	if null == spans[0].To {
		return ts.addSearch(slot{feature, lowest}, spans, exit)
	}
	numbers := ts.addSearch(slot{feature, highest}, spans, exit)
	if null == spans[len(spans)-1].To {
		return numbers
	}
	return ts.addStep(slot{feature, flag}, step{}, numbers, exit(null))
}

func (ts *tables) addStep(of slot, s step, first, second walk) walk {
	if ts.slotNumbers[of] == 0 {
		ts.slots = append(ts.slots, of)
		ts.slotNumbers[of] = len(ts.slots)
	}
	s.slot, s.next = ts.slotNumbers[of], [2]int{first.root, second.root}
	ts.steps = append(ts.steps, s)
	return walk{len(ts.steps), 1 + max(first.depth, second.depth)}
}

// addSearch is a binary search among spans.
func (ts *tables) addSearch(of slot, spans []fork.Span, exit func(int) walk) walk {
	return fork.Search(spans, exit, func(threshold float64, atMost, above func() walk) walk {
		return ts.addStep(of, step{threshold: threshold}, atMost(), above())
	})
}

// addGroups tests sets of codes if the branches are few, and else searches among the runs of codes that go alike.
func (ts *tables) addGroups(of slot, nodes []int, exit func(int) walk) walk {
	var runs []fork.Span
	for code, to := range nodes {
		if code == len(nodes)-1 || nodes[code+1] != to {
			runs = append(runs, fork.Span{High: float64(code), To: to})
		}
	}
	const fewBranches = 3
	branches, words := slices.Compact(slices.Sorted(slices.Values(nodes))), (len(nodes)+wordBits-1)/wordBits
	if len(branches) > fewBranches || len(runs) <= 2 || words > 4*len(runs) {
		return ts.addSearch(of, runs, exit)
	}
	rest := exit(branches[0])
	for _, branch := range branches[1:] {
		set := make([]int64, words)
		for code, to := range nodes {
			if to == branch {
				set[code/wordBits] |= 1 << (code % wordBits)
			}
		}
		rest = ts.addStep(of, step{set: len(ts.words) + 1}, rest, exit(branch))
		ts.words = append(ts.words, set...)
	}
	return rest
}

// hasHugeThreshold reports whether some split needs more digits of an integer than a double has.
func hasHugeThreshold(m *model.Model) bool {
	return slices.ContainsFunc(m.Trees, func(t model.Tree) bool {
		return slices.ContainsFunc(t, func(n model.Node) bool { return isHuge(n.When.High) && n.When.Digits == 0 })
	})
}
