package predict

import (
	"cmp"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A lookup finds the branch of a split that one comparison cannot: one with
// many branches, or on a feature with many categories.
type lookup struct {
	null   Place
	byCode []Place // where the codes lie close together
	ranges []span  // or else these, ascending
}

// A span is the values low < x ≤ high, and where they lead.
type span struct {
	low, high float64
	next      Place
}

// nowhere is no branch. No branch leads to place 0, which is the root.
const nowhere Place = 0

func newLookup(branches []model.Branch, placeOf []Place) lookup {
	var l lookup
	hasCodes := false
	for i := range branches {
		when, next := &branches[i].When, placeOf[branches[i].Child]
		if when.Null {
			l.null = next
		}
		if when.HasNumbers() {
			l.ranges = append(l.ranges, span{when.Low, when.High, next})
		}
		for _, code := range when.Codes {
			l.ranges, hasCodes = append(l.ranges, span{float64(code) - 1, float64(code), next}), true
		}
	}
	slices.SortFunc(l.ranges, func(a, b span) int { return cmp.Compare(a.high, b.high) })
	if n := len(l.ranges); hasCodes && int(l.ranges[n-1].high) < 16+6*n {
		l.byCode = make([]Place, int(l.ranges[n-1].high)+1)
		for _, s := range l.ranges {
			l.byCode[int(s.high)] = s.next
		}
		l.ranges = nil
	}
	return l
}

func (l *lookup) find(x float64) (next Place, found bool) {
	switch code := uint(int(x)); {
	case x != x:
		next = l.null
	case code < uint(len(l.byCode)):
		next = l.byCode[code]
	default:
		i := sort.Search(len(l.ranges), func(i int) bool { return x <= l.ranges[i].high })
		if i < len(l.ranges) && l.ranges[i].low < x {
			next = l.ranges[i].next
		}
	}
	return next, next != nowhere
}

func (l *lookup) bytes() int { return 56 + 4*cap(l.byCode) + 24*cap(l.ranges) }

// BranchFinder returns a function that gives the index of the condition that an
// encoded value meets, or model.None.
func BranchFinder(conditions []model.Condition) func(x float64) int {
	branches, places := make([]model.Branch, len(conditions)), make([]Place, len(conditions))
	for i, when := range conditions {
		branches[i], places[i] = model.Branch{Child: i, When: when}, Place(i+1)
	}
	l := newLookup(branches, places)
	return func(x float64) int {
		place, _ := l.find(x)
		return int(place) - 1
	}
}
