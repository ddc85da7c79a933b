package related

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
)

// A history is a child's rows in the order of their keys, and then of their times.
type history struct {
	keys     *index
	starts   []int32 // of each key's rows, and the end of the last
	times    []float64
	measures []*measure // nil for one that is not wanted
}

// A measure has numbers or marks, one for each row.
type measure struct {
	numbers *[]float64
	marks   *[]uint8
	// blocks has the totals of the keys of many rows, by their first row. A level has a total for each blockSize items of the one below.
	blocks map[int32][][]total
}

// sort leaves out the rows that lack a key or a time. Without times all rows are at 0.
func (h *history) sort(ctx context.Context, threads int, times []float64) error {
	type entry struct {
		time float64
		row  int32
	}
	codes := *h.keys.codes
	if times == nil {
		times = make([]float64, len(codes))
	}
	h.starts = make([]int32, h.keys.count+1)
	for row, code := range codes {
		if code != none && !math.IsNaN(times[row]) {
			h.starts[code]++
		}
	}
	for code := range h.keys.count {
		h.starts[code+1] += h.starts[code]
	}
	entries := make([]entry, h.starts[h.keys.count])
	for row, code := range slices.Backward(codes) {
		if code != none && !math.IsNaN(times[row]) {
			h.starts[code]--
			entries[h.starts[code]] = entry{times[row], int32(row)}
		}
	}
	const keysAtOnce = 1 << 12
	h.times = times[:len(entries)]
	for _, m := range h.measures {
		if m != nil {
			m.blocks = map[int32][][]total{}
		}
	}
	err := work.Each(ctx, threads, (len(h.starts)+keysAtOnce-1)/keysAtOnce, func(_, part int) error {
		for code := part * keysAtOnce; code < min((part+1)*keysAtOnce, len(h.starts)-1); code++ {
			own := entries[h.starts[code]:h.starts[code+1]]
			slices.SortFunc(own, func(a, b entry) int { return cmp.Or(cmp.Compare(a.time, b.time), int(a.row-b.row)) })
			for i, e := range own {
				h.times[int(h.starts[code])+i] = e.time
			}
		}
		return nil
	})
	rowAt := func(i int) int32 { return entries[i].row }
	return cmp.Or(err, work.Each(ctx, threads, len(h.measures), func(_, i int) error {
		if m := h.measures[i]; m != nil {
			reorder(m.numbers, len(entries), rowAt)
			reorder(m.marks, len(entries), rowAt)
		}
		return nil
	}))
}

func reorder[T any](list *[]T, n int, rowAt func(int) int32) {
	if list == nil {
		return
	}
	sorted := make([]T, n)
	for i := range sorted {
		sorted[i] = (*list)[rowAt(i)]
	}
	*list = sorted
}

// A past is the rows of one key before some time.
type past struct {
	first, end, keyEnd int32
	cutoff             float64
}

func (h *history) before(code int32, cutoff float64) past {
	if code == none {
		return past{}
	}
	p := past{first: h.starts[code], end: h.starts[code+1], keyEnd: h.starts[code+1], cutoff: cutoff}
	p.end = h.from(p, cutoff)
	return p
}

// from returns the first row of a past that is at some time or later.
func (h *history) from(p past, time float64) int32 {
	return p.first + int32(sort.SearchFloat64s(h.times[p.first:p.end], time))
}

type total struct {
	sum   info.Sum
	count int
}

const blockSize = 16

// mean is that of the rows of a past from one on, or NaN. It adds whole blocks where it can. A difference of
// running sums would be as quick, but one huge number would spoil it for all later rows.
func (m *measure) mean(p past, from int32) float64 {
	var t total
	low, high := int(from-p.first), int(p.end-p.first)
	for level := 0; low < high; level++ {
		inner, outer := (low+blockSize-1)/blockSize, high/blockSize
		if outer-inner < 2 {
			m.add(&t, p, level, low, high)
			break
		}
		m.add(&t, p, level, low, inner*blockSize)
		m.add(&t, p, level, outer*blockSize, high)
		low, high = inner, outer
	}
	return t.sum.Value() / float64(t.count)
}

// add takes some items of a level, counted from the key's first row. The items of level 0 are rows.
func (m *measure) add(t *total, p past, level, low, high int) {
	switch first := int(p.first); {
	case level > 0:
		for _, block := range m.level(p, level)[low:high] {
			t.sum.Add(block.sum.Value())
			t.count += block.count
		}
	case m.numbers != nil:
		for _, x := range (*m.numbers)[first+low : first+high] {
			if !math.IsNaN(x) {
				t.sum.Add(x)
				t.count++
			}
		}
	default:
		var counts [unknown + 1]int
		for _, mark := range (*m.marks)[first+low : first+high] {
			counts[mark]++
		}
		t.sum.Add(float64(counts[having]))
		t.count += counts[having] + counts[lacking]
	}
}

// level sums a key's blocks when they are first needed.
func (m *measure) level(p past, level int) []total {
	if levels := m.blocks[p.first]; level <= len(levels) {
		return levels[level-1]
	}
	below := int(p.keyEnd - p.first)
	if level > 1 {
		below = len(m.level(p, level-1))
	}
	blocks := make([]total, below/blockSize)
	for i := range blocks {
		m.add(&blocks[i], p, level-1, i*blockSize, (i+1)*blockSize)
	}
	m.blocks[p.first] = append(m.blocks[p.first], blocks)
	return blocks
}
