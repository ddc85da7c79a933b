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
	// A test with two branches leads to the next node or to second: by
	// x ≤ threshold, or by the group that has x's bit, for codes below 64.
	threshold float64
	groups    [2]uint64
	second    int32

	feature int32
	how     int32 // byThreshold, byGroups, or the number of a lookup
	null    int32
}

const byThreshold, byGroups = -1, -2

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
		s := step{feature: t[i].Feature, null: None}
		branches, fitsGroups := 0, true
		for child := range t.Children(i) {
			when := &t[child].When
			if when.Null {
				s.null = int32(child)
			}
			for _, code := range when.Codes {
				s.groups[branches%2] |= 1 << code
				fitsGroups = fitsGroups && code < 64
			}
			s.second, branches, fitsGroups = int32(child), branches+1, fitsGroups && !when.HasNumbers()
		}
		if threshold, ok := t.Threshold(i); ok {
			s.how, s.threshold = byThreshold, threshold
		} else if s.how = byGroups; branches > 2 || !fitsGroups {
			s.how, r.lookups = int32(len(r.lookups)), append(r.lookups, newLookup(t, i))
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
		next := r.branch(node, row[s.feature])
		if next == None {
			return int(node)
		}
		node = next
	}
}

// branch is the child that a value leads to, or None.
func (r *Router) branch(node int32, x float64) int32 {
	s := &r.steps[node]
	first, second := node+1, s.second
	switch {
	case x != x:
		return s.null
	case s.how == byThreshold:
		if x <= s.threshold {
			second = first
		}
		return second
	case s.how == byGroups:
		bit := uint64(1) << uint(int(x))
		if s.groups[0]&bit != 0 {
			second = first
		}
		if (s.groups[0]|s.groups[1])&bit == 0 {
			return None
		}
		return second
	}
	return r.lookups[s.how].find(x)
}
