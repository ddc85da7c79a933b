package prune

import "github.com/sqlite-dtree/sqlite-dtree/internal/model"

// Merge makes one leaf of each subtree in which every node gives one class.
func Merge(t model.Tree) model.Tree {
	differs := make([]bool, len(t))
	for i := len(t) - 1; i > 0; i-- {
		if parent := t[i].Parent; differs[i] || t[i].Class != t[parent].Class {
			differs[parent] = true
		}
	}
	return t.Cut(func(node int) bool { return differs[node] })
}
