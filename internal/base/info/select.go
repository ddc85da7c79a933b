package info

import (
	"iter"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
)

// A Weighted is a number that counts as many times as it has units.
type Weighted struct {
	X     float64
	Units int64
}

// SelectStreaming is Select for numbers that need not fit in memory. Each pass learns
// more of the answer's leading bits, until the numbers that have those are few.
func SelectStreaming(lists iter.Seq[[]Weighted], units int64) float64 {
	const mostKept, digitBits = 1 << 15, 8
	prefix, known := uint64(0), 0
	for {
		var byDigit [1 << digitBits]int64
		var kept []Weighted
		for list := range lists {
			for _, e := range list {
				if key := ints.OrderedBits(e.X + 0); known == 0 || key>>(64-known) == prefix {
					byDigit[key<<known>>(64-digitBits)] += e.Units
					if len(kept) <= mostKept {
						kept = append(kept, e)
					}
				}
			}
		}
		if len(kept) <= mostKept || known == 64 {
			return Select(kept, units) + 0
		}
		digit := 0
		for ; units >= byDigit[digit]; digit++ {
			units -= byDigit[digit]
		}
		prefix, known = prefix<<digitBits|uint64(digit), known+digitBits
	}
}

// Select returns the number that has that many units below it. It is quickselect, and reorders list.
func Select(list []Weighted, units int64) float64 {
	for round := uint64(0); ; round++ {
		pivot := list[ints.Mix(round, 0)%uint64(len(list))].X
		less, more, lessUnits, equalUnits := 0, len(list), int64(0), int64(0)
		for i := 0; i < more; {
			switch item := list[i]; {
			case item.X < pivot:
				list[i], list[less] = list[less], item
				i, less, lessUnits = i+1, less+1, lessUnits+item.Units
			case item.X > pivot:
				more--
				list[i], list[more] = list[more], item
			default:
				i, equalUnits = i+1, equalUnits+item.Units
			}
		}
		switch {
		case units < lessUnits:
			list = list[:less]
		case units < lessUnits+equalUnits || more == len(list):
			return pivot
		default:
			list, units = list[more:], units-lessUnits-equalUnits
		}
	}
}
