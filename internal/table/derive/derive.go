// Package derive makes features of raw columns: the parts of a date, the [Statistics] of a
// code, the [Words] of a text and their [Scores].
//
// Each kind is a schema.Deriver; where fitting one takes labels, a file *_fit.go does that. A model
// stores it, so its callers pass only the plain columns. What Apply computes is part of the stored
// format, and must never change.
package derive

// pick is some items of a list.
func pick[T any](list []T, places []int) (picked []T) {
	for _, i := range places {
		picked = append(picked, list[i])
	}
	return picked
}
