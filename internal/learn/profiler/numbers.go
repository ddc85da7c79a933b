package profiler

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/exact"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A weighted is a number, and how much of a column has it.
type weighted struct{ x, weight float64 }

// valuesAt returns a column's numbers in the sampled rows, ascending and without NULLs. It uses the
// tree learner's radix sort, because on a wide, short table this sorting is much of the training time.
func valuesAt(sample []pick, cells *spill.Numbers) []weighted {
	picked := dataset.Column{Feature: schema.Feature{Kind: schema.Numeric}}
	var cursor spill.Cursor
	for _, p := range sample {
		picked.Values.Append(cursor.At(cells, p.row))
	}
	values := make([]weighted, 0, len(sample))
	for _, entry := range exact.SortColumn(&picked, ints.UpTo(int32(len(sample)))) {
		i := int(entry.Row) // an index into sample, not a row of the table
		if x := picked.Values.At(i); !math.IsNaN(x) {
			values = append(values, weighted{x, float64(sample[i].times)})
		}
	}
	return values
}

// cutPoints returns the quantiles that cut values into parts of equal weight: the median
// for 2 parts, and the deciles for 10. values must be ascending and not empty.
func cutPoints(values []weighted, parts int) []float64 {
	total := 0.0
	for _, v := range values {
		total += v.weight
	}
	var found []float64
	i, weightSoFar := 0, values[0].weight
	for part := 1; part < parts; part++ {
		for i+1 < len(values) && weightSoFar < float64(part)/float64(parts)*total {
			i++
			weightSoFar += values[i].weight
		}
		found = append(found, values[i].x)
	}
	return found
}

// quantileOf is the least number at which a share of the weight is reached. The cells may be
// on file, so each pass over them learns one more byte of it. weights may be nil.
func quantileOf(cells, weights *spill.Numbers, share float64) float64 {
	heaviest, prefix, found, left := 1.0, uint64(0), 0.0, math.NaN()
	if weights != nil {
		_, heaviest = spanOf(weights)
	}
	for shift := 56; shift >= 0; shift -= 8 {
		var weightOf [256]wide
		var example [256]float64
		for chunk := range spill.Zip(cells, weights) {
			for i, x := range chunk[0] {
				if key := ints.OrderedBits(x) >> shift; key>>8 == prefix && x == x {
					weightOf[uint8(key)].add(weightAt(chunk[1], i) / heaviest)
					example[uint8(key)] = x
				}
			}
		}
		if math.IsNaN(left) {
			left = 0
			for _, weight := range weightOf {
				left += share * weight.Float()
			}
		}
		var digit int
		digit, left = digitAt(&weightOf, left)
		prefix, found = prefix<<8|uint64(digit), example[digit]
	}
	return found
}

// digitAt finds the digit at which an amount of weight is reached, and how far into that digit's own.
func digitAt(weightOf *[256]wide, amount float64) (digit int, within float64) {
	for next, weight := range weightOf {
		if weight != (wide{}) {
			digit, within = next, amount
			if amount -= weight.Float(); amount <= 0 {
				break
			}
		}
	}
	return digit, within
}

func weightAt(weights []float64, row int) float64 {
	if weights == nil {
		return 1
	}
	return weights[row]
}

// spanOf is the least and the greatest number.
func spanOf(cells *spill.Numbers) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, numbers := range cells.All() {
		for _, x := range numbers {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

// meanOf sums in 128 bits of fixed point, which gives the same bits in any order.
func meanOf(labels, weights *spill.Numbers) float64 {
	low, high := spanOf(labels)
	heaviest, halfSpan := 1.0, high/2-low/2
	if halfSpan == 0 {
		return low
	} else if weights != nil {
		_, heaviest = spanOf(weights)
	}
	var sum, total wide
	for chunk := range spill.Zip(labels, weights) {
		for i, x := range chunk[0] {
			weight := weightAt(chunk[1], i) / heaviest
			sum.add(weight * ((x/2 - low/2) / halfSpan))
			total.add(weight)
		}
	}
	share := sum.Float() / total.Float()
	return low*(1-share) + high*share
}

// A wide is a sum of numbers from 0 to 1.
type wide struct{ ints.Sum128 }

func (w *wide) add(x float64) { w.Add(0, uint64(int64(x*(1<<62)))) }

// A histogram has sixteen bins, so that a number finds its own in four steps, without a jump.
type histogram struct {
	tops      [16]float64
	counts    [16]int
	nulls     int
	low, high float64
}

func newHistogram(tops []float64) *histogram {
	h := &histogram{low: math.Inf(1), high: math.Inf(-1)}
	for i := copy(h.tops[:], tops); i < len(h.tops); i++ {
		h.tops[i] = math.Inf(1)
	}
	return h
}

func (h *histogram) add(numbers []float64) {
	for _, x := range numbers {
		if !(h.low <= x && x <= h.high) {
			if x != x {
				h.nulls++
				continue
			}
			h.low, h.high = min(h.low, x), max(h.high, x)
		}
		exceeds := func(top uint64) uint64 { return math.Float64bits(h.tops[top%16]-x) >> 63 }
		bin := exceeds(7) * 8
		bin += exceeds(bin+3) * 4
		bin += exceeds(bin+1) * 2
		h.counts[(bin+exceeds(bin))%16]++
	}
}
