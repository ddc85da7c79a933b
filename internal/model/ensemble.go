package model

import "fmt"

// An Ensemble is trees, in either of their forms, and how they make one answer.
type Ensemble[T any] struct {
	Trees []T
	Combination
}

// A Combination says how the answers of trees are combined.
type Combination struct {
	Combine Combine
}

// Combine is a way to combine trees. The numbers are stored.
type Combine uint8

const (
	One  Combine = iota // a single tree
	Mean                // a forest, whose shares or means are averaged
)

// Single is the only tree, or an error if the model is an ensemble.
func (e *Ensemble[T]) Single() (tree T, err error) {
	if e.Combine != One {
		return tree, fmt.Errorf(`this is for single trees, and the model is a forest of %d; train with another "algorithm"`, len(e.Trees))
	}
	return e.Trees[0], nil
}
