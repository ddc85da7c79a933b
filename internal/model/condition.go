package model

import (
	"math"
	"slices"
)

// A Condition is a set of one feature's encoded values.
type Condition struct {
	Low, High float64 // numbers and dates: Low < x ≤ High
	Codes     []int32 // categories, ascending
	Null      bool

	// Digits is how many significant digits of the bounds it takes to part the
	// training rows as they do, or 0 for all of them.
	Digits uint8
}

// Between is the condition low < x ≤ high. Either may be infinite.
func Between(low, high float64) Condition { return Condition{Low: low, High: high} }

// HasNumbers reports whether any number meets the condition.
func (c *Condition) HasNumbers() bool { return c.Low < c.High }

// HasLow reports whether numbers are bounded from below.
func (c *Condition) HasLow() bool { return c.HasNumbers() && !math.IsInf(c.Low, -1) }

// HasHigh reports whether numbers are bounded from above.
func (c *Condition) HasHigh() bool { return c.HasNumbers() && !math.IsInf(c.High, 1) }

// IsEmpty reports whether no value meets the condition.
func (c *Condition) IsEmpty() bool { return !c.Null && !c.HasNumbers() && len(c.Codes) == 0 }

// Holds reports whether an encoded value meets the condition.
func (c *Condition) Holds(x float64) bool {
	if x != x {
		return c.Null
	}
	_, listed := slices.BinarySearch(c.Codes, int32(x))
	return listed || c.Low < x && x <= c.High
}

// And is the values that meet both conditions.
func (c Condition) And(other Condition) Condition {
	both := Condition{Low: max(c.Low, other.Low), High: min(c.High, other.High), Null: c.Null && other.Null}
	if c.Digits > 0 && other.Digits > 0 {
		both.Digits = max(c.Digits, other.Digits)
	}
	for _, code := range other.Codes {
		if _, found := slices.BinarySearch(c.Codes, code); found {
			both.Codes = append(both.Codes, code)
		}
	}
	return both
}

// Threshold is the t of a node's split x ≤ t, if it is such a split.
func (t Tree) Threshold(node int) (float64, bool) {
	if t[node].IsLeaf() {
		return 0, false
	}
	left, right := &t[node+1], &t[t[node+1].End]
	return left.When.High, right.End == t[node].End && IsCut(&left.When, &right.When)
}

// IsCut reports whether two conditions are x ≤ t and x > t, apart from NULL.
func IsCut(left, right *Condition) bool {
	return !left.HasLow() && left.HasHigh() && right.HasLow() && right.Low == left.High && !right.HasHigh()
}
