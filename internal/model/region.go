package model

import (
	"iter"
	"slices"
)

// A Region is the conditions of a path, folded to one for each feature, in
// the order in which the path first tests them.
type Region []Bound

// A Bound is all that a path asks of one feature.
type Bound struct {
	Feature int
	Condition
}

// On is the region's condition on a feature, or nil if it has none.
func (r Region) On(feature int) *Condition {
	if i := slices.IndexFunc(r, func(b Bound) bool { return b.Feature == feature }); i >= 0 {
		return &r[i].Condition
	}
	return nil
}

// Narrow adds the step into a node, changing r in place.
func (r Region) Narrow(t Tree, node int) Region {
	feature := int(t[t[node].Parent].Feature)
	if condition := r.On(feature); condition != nil {
		*condition = condition.And(t[node].When)
		return r
	}
	return append(r, Bound{feature, t[node].When})
}

// Regions yields every node with its region, each subtree before its root.
// A region is valid until the next is yielded.
func (t Tree) Regions() iter.Seq2[int, Region] {
	type undo struct {
		node, length int
		narrowed     Condition // as it was before, if the feature was already bound
	}
	return func(yield func(int, Region) bool) {
		var region Region
		path := []undo{{}}
		for next := 1; len(path) > 0; {
			last := path[len(path)-1]
			if next < int(t[last.node].End) {
				step := undo{node: next, length: len(region)}
				if condition := region.On(int(t[last.node].Feature)); condition != nil {
					step.narrowed = *condition
				}
				region, path, next = region.Narrow(t, next), append(path, step), next+1
				continue
			}
			if !yield(last.node, region) {
				return
			}
			if last.node > 0 && len(region) == last.length {
				*region.On(int(t[t[last.node].Parent].Feature)) = last.narrowed
			}
			region, path = region[:last.length], path[:len(path)-1]
		}
	}
}

// Path lists the nodes below the root that lead to one, ending with it.
func (t Tree) Path(node int) []int {
	var path []int
	for ; node > 0; node = int(t[node].Parent) {
		path = append(path, node)
	}
	slices.Reverse(path)
	return path
}

// Reachable is a copy of the tree whose branches list only the categories, and
// NULL, that can get so far. A boosted tree's splits list them all.
func (t Tree) Reachable() Tree {
	narrowed := slices.Clone(t)
	for node, region := range t.Regions() {
		if node > 0 {
			arriving := region.On(int(t[t[node].Parent].Feature))
			narrowed[node].When.Codes, narrowed[node].When.Null = arriving.Codes, arriving.Null
		}
	}
	return narrowed
}
