package binned

import (
	"math"
	"slices"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A Histogram counts a node's rows by bin and label. It holds only the cells that
// have rows, in the form of a split.List for each feature. So the same code
// chooses a split from it as from the exact learner's rows.
type Histogram struct {
	counts     []model.Count // the node's; a cell's slot is an index into them
	entries    []split.Entry
	targets    split.Targets
	cumulative []uint32
	ends       []int // of each feature's cells
}

// A Cell is the rows of one bin that add to one slot of the node's Stats.
type Cell struct {
	Bin            uint32 // split.NullRank for NULL
	Slot           uint16
	Rows           uint32
	Amount, Weight float64 // as in split.Targets
}

// spareHistograms are reused, as a tree would otherwise allocate more than its table's size.
var spareHistograms = sync.Pool{New: func() any { return new(Histogram) }}

// NewHistogram starts a node's histogram, with room for that many cells.
func NewHistogram(o *grow.Open, cells int) *Histogram {
	h := spareHistograms.Get().(*Histogram)
	h.counts, h.ends = o.Counts, h.ends[:0]
	h.entries, h.cumulative = slices.Grow(h.entries[:0], cells), append(slices.Grow(h.cumulative[:0], cells+1), 0)
	t := &h.targets
	t.Slot, t.Amount = slices.Grow(t.Slot[:0], cells), slices.Grow(t.Amount[:0], cells)
	if isRegression := o.Counts == nil; isRegression {
		t.Weight = slices.Grow(t.Weight[:0], cells)
	} else {
		t.Weight = nil
	}
	return h
}

// Add adds a feature's next cell, in the order of bins and then of slots.
func (h *Histogram) Add(c Cell) {
	h.cumulative = append(h.cumulative, h.cumulative[len(h.entries)]+c.Rows)
	h.entries = append(h.entries, split.Entry{Row: uint32(len(h.entries)), Rank: c.Bin})
	h.targets.Slot, h.targets.Amount = append(h.targets.Slot, c.Slot), append(h.targets.Amount, c.Amount)
	if h.targets.Weight != nil {
		h.targets.Weight = append(h.targets.Weight, c.Weight)
	}
}

// EndFeature ends a feature's cells. Every feature has some, in order.
func (h *Histogram) EndFeature() { h.ends = append(h.ends, len(h.entries)) }

func (h *Histogram) list(feature int) split.List {
	start, end := 0, h.ends[feature]
	if feature > 0 {
		start = h.ends[feature-1]
	}
	return split.List{Entries: h.entries[start:end], Targets: &h.targets, Cumulative: h.cumulative[start : end+1]}
}

func (h *Histogram) cell(i int) Cell {
	return Cell{Bin: h.entries[i].Rank, Slot: h.targets.Slot[i], Rows: h.cumulative[i+1] - h.cumulative[i], Amount: h.targets.Amount[i]}
}

// minus is o's histogram: its parent's, h, minus its sibling's. It is for classes only.
func (h *Histogram) minus(sibling *Histogram, o *grow.Open) *Histogram {
	// Each node has slots for its own classes alone.
	slotsIn := func(counts []model.Count) []uint16 {
		slots := make([]uint16, len(h.counts))
		for i, count := range h.counts {
			slot, found := slices.BinarySearchFunc(counts, count.Class, func(c model.Count, class int32) int { return int(c.Class - class) })
			if !found {
				slot = math.MaxUint16
			}
			slots[i] = uint16(slot)
		}
		return slots
	}
	rest, ownSlot, siblingSlot := NewHistogram(o, len(h.entries)), slotsIn(o.Counts), slotsIn(sibling.counts)
	i, j := 0, 0
	for feature, end := range h.ends {
		for ; i < end; i++ {
			c := h.cell(i)
			if j < sibling.ends[feature] {
				if taken := sibling.cell(j); taken.Bin == c.Bin && taken.Slot == siblingSlot[c.Slot] {
					c.Rows, c.Amount, j = c.Rows-taken.Rows, c.Amount-taken.Amount, j+1
				}
			}
			if c.Rows > 0 {
				c.Slot = ownSlot[c.Slot]
				rest.Add(c)
			}
		}
		rest.EndFeature()
	}
	return rest
}
