package model

// A leaf of two rows is poor evidence for 100%. Hierarchical shrinkage (Agarwal
// and others, ICML 2022) gives each node its parent's answer, plus only a part
// of the step from the parent's raw answer to its own. The fewer rows the parent
// has, the smaller that part. A mean is stored as it is after this; shares are
// worked out again from the counts when a model is read.

// MostShares limits a smoothed model's nodes times its classes, as every node
// then has a share of every class.
const MostShares = 1 << 25

// Shrink is the part of a step below the parent that counts.
func Shrink(parent *Node, smooth, step float64) float64 { return step / (1 + smooth/parent.Support) }

// SmoothShares sets a node's Shares from its parent's, which is nil at the root.
// It reuses their memory.
func (n *Node) SmoothShares(parent *Node, smooth float64, classes int) {
	n.Shares = append(n.Shares[:0], make([]float64, classes)...)
	for _, count := range n.Counts {
		n.Shares[count.Class] = count.Support / n.Support
	}
	if parent == nil {
		return
	}
	for _, count := range parent.Counts {
		n.Shares[count.Class] -= count.Support / parent.Support
	}
	for class, step := range n.Shares {
		n.Shares[class] = max(0, min(1, parent.Shares[class]+Shrink(parent, smooth, step)))
	}
}
