package picture

import "slices"

// The layout is Reingold and Tilford's: each subtree is laid out by itself,
// siblings are pushed together until their contours nearly touch at some
// depth, and a parent is centred over its children. A branch's label sits above
// its box and counts as part of its width, so labels cannot collide either.

// Sizes, in pixels.
const (
	headingSize, detailSize, labelSize = 14.0, 11.0, 12.0
	numberSize                         = 9.0
	lineHeight                         = 15.0
	padding, barHeight                 = 10.0, 7.0
	siblingGap, stem                   = 14.0, 14.0
	narrowestBox                       = 72.0
	boldness                           = 1.08
)

// A place is where a box is: the middle of its top edge, and its size.
type place struct {
	x, y, width, height float64
	labelWidth          float64
	across              float64 // where the edge that leads here runs sideways
}

// A contour is how far a subtree reaches left and right at each depth.
type contour []struct{ left, right float64 }

// layOut places the boxes with the top left corner at 0, 0.
func layOut(boxes []*box) (width, height float64) {
	contours := map[*box]contour{}
	for _, b := range slices.Backward(boxes) {
		b.measure()
		contours[b] = b.packChildren(contours)
	}
	left, right := 0.0, 0.0
	for _, level := range contours[boxes[0]] {
		left, right = min(left, level.left), max(right, level.right)
	}

	depths := len(contours[boxes[0]])
	labels, heights, tops := make([]float64, depths), make([]float64, depths), make([]float64, depths)
	for _, b := range boxes {
		labels[b.depth], heights[b.depth] = max(labels[b.depth], b.labelHeight()), max(heights[b.depth], b.height)
	}
	for depth := 1; depth < depths; depth++ {
		tops[depth] = tops[depth-1] + heights[depth-1] + 2*stem + labels[depth] + 9
	}
	boxes[0].x = -left
	for _, b := range boxes[1:] {
		b.x, b.y, b.across = b.parent.x+b.x, tops[b.depth], tops[b.depth-1]+heights[b.depth-1]+stem
	}
	return right - left, tops[depths-1] + heights[depths-1]
}

func (b *box) measure() {
	text := ems(b.heading) * headingSize * boldness
	for _, detail := range b.details {
		text = max(text, ems(detail)*detailSize)
	}
	b.width, b.height = max(narrowestBox, text+2*padding), 26+lineHeight*float64(len(b.details))+barHeight+padding
	for _, line := range b.branch {
		b.labelWidth = max(b.labelWidth, ems(line)*labelSize+8)
	}
}

func (b *box) labelHeight() float64 { return lineHeight*float64(len(b.branch)) + 4 }

// packChildren sets each child's x relative to b, and returns b's contour.
func (b *box) packChildren(contours map[*box]contour) contour {
	var below contour
	for _, child := range b.children {
		shape := contours[child]
		delete(contours, child)
		for depth := range min(len(below), len(shape)) {
			child.x = max(child.x, below[depth].right+siblingGap-shape[depth].left)
		}
		for depth, level := range shape {
			if depth == len(below) {
				below = append(below, level)
				below[depth].left += child.x
			}
			below[depth].right = level.right + child.x
		}
	}
	if len(b.children) > 0 {
		middle := b.children[len(b.children)-1].x / 2
		for _, child := range b.children {
			child.x -= middle
		}
		for depth := range below {
			below[depth].left -= middle
			below[depth].right -= middle
		}
	}
	half := max(b.width, b.labelWidth) / 2
	return append(contour{{-half, half}}, below...)
}
