package tree

import "slices"

// A Router takes encoded rows down a tree. It holds the tests alone, packed
// small, so that a large tree stays in the processor's cache.
type Router struct {
	steps   []step
	lookups []lookup
}

// A step is one node's test. In place of a node it names None, for no branch.
type step struct {
	threshold float64
	feature   int32
	lookup    int32 // None for the test x ≤ threshold
	above     int32 // x ≤ threshold leads to the next node
	null      int32
}

// A lookup finds the branch of a category or an interval.
type lookup struct {
	byCode []int32 // where the codes lie close together

	lows, highs []float64 // or else ascending ranges low < x ≤ high
	nodes       []int32
}

// NewRouter compiles a tree.
func NewRouter(t Tree) *Router {
	r := &Router{steps: make([]step, len(t))}
	for i := range t {
		s := step{feature: t[i].Feature, lookup: None, null: None}
		for child := range t.Children(i) {
			if t[child].When.Null {
				s.null = int32(child)
			}
		}
		if threshold, ok := t.Threshold(i); ok {
			s.threshold, s.above = threshold, t[i+1].End
		} else if !t[i].IsLeaf() {
			s.lookup = int32(len(r.lookups))
			r.lookups = append(r.lookups, newLookup(t, i))
		}
		r.steps[i] = s
	}
	return r
}

func newLookup(t Tree, node int) lookup {
	type branch struct{ code, node int32 }
	var l lookup
	var branches []branch
	for child := range t.Children(node) {
		when := &t[child].When
		if when.HasNumbers() {
			l.add(when.Low, when.High, int32(child))
		}
		for _, code := range when.Codes {
			branches = append(branches, branch{code, int32(child)})
		}
	}
	slices.SortFunc(branches, func(a, b branch) int { return int(a.code - b.code) })
	if n := len(branches); n > 0 && int(branches[n-1].code) < 64+4*n {
		l.byCode = slices.Repeat([]int32{None}, int(branches[n-1].code)+1)
	}
	for _, b := range branches {
		if l.byCode != nil {
			l.byCode[b.code] = b.node
		} else {
			l.add(float64(b.code)-1, float64(b.code), b.node)
		}
	}
	return l
}

func (l *lookup) add(low, high float64, node int32) {
	l.lows, l.highs, l.nodes = append(l.lows, low), append(l.highs, high), append(l.nodes, node)
}

func (l *lookup) find(x float64) int32 {
	if code := uint(int(x)); code < uint(len(l.byCode)) {
		return l.byCode[code]
	}
	if i, _ := slices.BinarySearch(l.highs, x); i < len(l.highs) && l.lows[i] < x {
		return l.nodes[i]
	}
	return None
}

// Reach is the node at which a row ends: a leaf, or the first node that has
// no branch for the row's value.
func (r *Router) Reach(row []float64) int {
	for node := int32(0); ; {
		s := &r.steps[node]
		if s.feature == None {
			return int(node)
		}
		x, next := row[s.feature], node+1
		switch {
		case x != x:
			next = s.null
		case s.lookup != None:
			next = r.lookups[s.lookup].find(x)
		case x > s.threshold:
			next = s.above
		}
		if next == None {
			return int(node)
		}
		node = next
	}
}
