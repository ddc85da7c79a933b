package model

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// Cut is the two conditions of a threshold between neighbouring values.
func Cut(f *schema.Feature, low, high float64) (left, right Condition) {
	return Sides(f.CutBetween(low, high))
}

// Sides are the conditions for the numbers up to a threshold, and above it.
func Sides(c schema.Cut) (left, right Condition) {
	left, right = Between(math.Inf(-1), c.At), Between(c.At, math.Inf(1))
	left.Digits, right.Digits = c.Digits, c.Digits
	return left, right
}
