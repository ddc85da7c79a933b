package id3_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// The reference learner: every formula from its definition, every cut tried,
// nothing sorted ahead or skipped. It shares no code with the real one.

type example struct {
	x      []float64 // NaN is NULL; a category is its number
	y      float64
	weight float64 // its support
	say    float64 // its weight as the criterion sees it
}

type reference struct {
	categorical      []bool
	regression       bool
	criterion        string
	binary           bool
	minLeaf, minGain float64
	maxDepth         int     // or −1
	inflation        float64 // of the prices, by uneven weights
}

type candidate struct {
	feature     int
	branches    [][]example
	gain, price float64
}

func sum(rows []example, of func(example) float64) (total float64) {
	for _, row := range rows {
		total += of(row)
	}
	return total
}

func size(rows []example) float64    { return sum(rows, func(e example) float64 { return e.say }) }
func support(rows []example) float64 { return sum(rows, func(e example) float64 { return e.weight }) }
func mean(rows []example) float64 {
	return sum(rows, func(e example) float64 { return e.say * e.y }) / size(rows)
}

func where(rows []example, keep func(example) bool) (kept []example) {
	for _, row := range rows {
		if keep(row) {
			kept = append(kept, row)
		}
	}
	return kept
}

// groups parts rows by a key, in ascending order with NULL last.
func groups(rows []example, key func(example) float64) (parts [][]example) {
	var keys []float64
	for _, row := range rows {
		keys = append(keys, key(row))
	}
	slices.Sort(keys)
	for _, k := range slices.Compact(slices.DeleteFunc(keys, math.IsNaN)) {
		parts = append(parts, where(rows, func(e example) bool { return key(e) == k }))
	}
	if nulls := where(rows, func(e example) bool { return math.IsNaN(key(e)) }); nulls != nil {
		parts = append(parts, nulls)
	}
	return parts
}

func classes(rows []example) [][]example { return groups(rows, func(e example) float64 { return e.y }) }

func values(rows []example, feature int) [][]example {
	return groups(rows, func(e example) float64 { return e.x[feature] })
}

func bits(parts [][]example) (total float64) {
	n := size(slices.Concat(parts...))
	for _, part := range parts {
		total -= size(part) * math.Log2(size(part)/n)
	}
	return total
}

// impurity is that of one row, times the number of rows.
func (r reference) impurity(rows []example) (total float64) {
	switch {
	case r.regression:
		m := mean(rows)
		return sum(rows, func(e example) float64 { return e.say * (e.y - m) * (e.y - m) })
	case r.criterion == "gini":
		for _, class := range classes(rows) {
			total += size(class) * (1 - size(class)/size(rows))
		}
		return total
	}
	return bits(classes(rows))
}

// try scores a way to divide rows, and counts the branches with enough support.
func (r reference) try(rows []example, feature int, branches ...[]example) (c candidate, supported int) {
	c = candidate{feature: feature, branches: branches, gain: r.impurity(rows)}
	for _, branch := range branches {
		if len(branch) > 0 {
			c.gain -= r.impurity(branch)
		}
		if len(branch) > 0 && support(branch) >= r.minLeaf {
			supported++
		}
	}
	return c, supported
}

func (r reference) branchPrice(rows []example) float64 {
	if r.criterion != "net_gain" || r.regression {
		return 0
	}
	return 2.5 + 1.5*float64(len(classes(rows))-2)
}

// groupPrice is for naming some of a feature's values, one by one or by the number of their grouping.
func groupPrice(some, all int) float64 {
	few, choices := min(some, all-some), 1.0
	for i := range few {
		choices *= float64(all-i) / float64(i+1)
	}
	return math.Log2(min(math.Exp2(float64(all-1))-1, choices*float64(few*(few+1))))
}

// ways lists a feature's tests, the one that wins a tie first, and their price apart from groupPrice.
func (r reference) ways(rows []example, feature int) (ways [][][]example, price float64) {
	parts := values(rows, feature)
	m, paid := float64(len(parts)), 0.0
	if r.criterion == "net_gain" {
		paid = 1
	}
	switch {
	case len(parts) < 2:
		return nil, 0
	case r.categorical[feature] && !r.binary:
		return [][][]example{parts}, paid * (m - 1) * max(1, r.branchPrice(rows))
	case r.categorical[feature]:
		orderings := classes(rows)
		if r.regression || len(orderings) == 2 {
			orderings = orderings[:1]
		}
		for _, class := range orderings {
			share := func(part []example) float64 {
				if r.regression {
					return math.Round(mean(part) * 1e9)
				}
				return math.Round(size(where(part, func(e example) bool { return e.y == class[0].y })) / size(part) * 1e9)
			}
			ordered := slices.SortedStableFunc(slices.Values(parts), func(a, b []example) int { return cmp.Compare(share(a), share(b)) })
			for i := 1; i < len(ordered); i++ {
				ways = append(ways, [][]example{slices.Concat(ordered[:i]...), slices.Concat(ordered[i:]...)})
			}
		}
		return ways, r.branchPrice(rows)
	}
	var nulls []example
	if last := parts[len(parts)-1]; math.IsNaN(last[0].x[feature]) {
		parts, nulls = parts[:len(parts)-1], last
	}
	for i := 1; i < len(parts); i++ {
		left, right := slices.Concat(parts[:i]...), slices.Concat(parts[i:]...)
		if nulls != nil {
			ways = append(ways, [][]example{slices.Concat(left, nulls), right})
		}
		ways = append(ways, [][]example{left, slices.Concat(right, nulls)})
	}
	if nulls != nil {
		ways = append(ways, [][]example{slices.Concat(parts...), nulls})
	}
	return ways, map[string]float64{"gain_ratio": 1, "net_gain": 0.75}[r.criterion]*math.Log2(m-1) + r.branchPrice(rows)
}

func (r reference) net(rows []example, c candidate) float64 {
	if r.criterion == "net_gain" {
		c.price *= max(1, r.inflation)
	}
	if r.regression && r.criterion == "net_gain" {
		return size(rows)/2*math.Log2(1/max(1e-9, 1-c.gain/r.impurity(rows))) - c.price
	}
	return c.gain - c.price
}

func (r reference) choose(rows []example) (chosen *candidate) {
	tie := 1e-12 * r.impurity(rows)
	var tests []candidate
	for feature := range r.categorical {
		var best *candidate
		ways, price := r.ways(rows, feature)
		for _, branches := range ways {
			c, supported := r.try(rows, feature, branches...)
			if c.price = price; r.categorical[feature] && r.binary && r.criterion == "net_gain" {
				c.price += groupPrice(len(values(branches[0], feature)), len(values(rows, feature)))
			}
			lessTie := c
			if lessTie.gain -= tie; supported >= 2 && (best == nil || c.price == best.price && lessTie.gain > best.gain || c.price != best.price && r.net(rows, lessTie) > r.net(rows, *best)) {
				best = &c
			}
		}
		if best != nil && best.gain >= r.minGain*size(rows)-tie {
			tests = append(tests, *best)
		}
	}

	byRatio := r.criterion == "gain_ratio" || r.criterion == "net_gain" && !r.regression && r.maxDepth < 0
	average, counted := 0.0, 0.0
	for _, c := range tests {
		if r.net(rows, c) > tie || r.criterion == "gain_ratio" && r.categorical[c.feature] {
			average, counted = average+r.net(rows, c), counted+1
		}
	}
	highest := 0.0
	for _, c := range tests {
		score, margin := r.net(rows, c), tie
		if r.regression && r.criterion == "net_gain" {
			margin = 1e-12 * size(rows)
		}
		if (byRatio || r.criterion == "net_gain") && score <= margin || byRatio && score < average/counted-tie {
			continue
		}
		if byRatio {
			score, margin = score/bits(c.branches), 1e-12
		}
		if chosen == nil || score > highest+margin {
			chosen, highest = &c, score
		}
	}
	return chosen
}

// quartileCuts divides a feature's values at the boundaries nearest its quartiles.
func quartileCuts(rows []example, feature int) (lefts [][]example) {
	parts := values(rows, feature)
	for k := 1; k <= 3; k++ {
		quartile, i := max(1, k*len(rows)/4), 0
		for len(slices.Concat(parts[:i+1]...)) < quartile {
			i++
		}
		below, above := slices.Concat(parts[:i]...), slices.Concat(parts[:i+1]...)
		left := above
		if len(above) == len(rows) || i > 0 && quartile-len(below) < len(above)-quartile {
			left = below
		}
		if len(left) > 0 && (lefts == nil || len(left) != len(lefts[len(lefts)-1])) {
			lefts = append(lefts, left)
		}
	}
	return lefts
}

// lookAhead finds the first of two cuts that pay together.
func (r reference) lookAhead(rows []example) (first *candidate) {
	var features []int
	for feature := range r.categorical {
		if len(values(rows, feature)) > 1 {
			features = append(features, feature)
		}
	}
	halves := func(rows, left []example, feature int) (in, out []example) {
		isLeft := func(e example) bool {
			return slices.ContainsFunc(left, func(l example) bool { return cmp.Compare(l.x[feature], e.x[feature]) == 0 })
		}
		return where(rows, isLeft), where(rows, func(e example) bool { return !isLeft(e) })
	}
	tie, highest := 1e-12*r.impurity(rows), 0.0
	price := math.Log2(float64(9*len(features)*(len(features)-1)/2)) + 3*max(2, r.branchPrice(rows))
	for i, a := range features {
		for _, b := range features[i+1:] {
			for _, leftOfA := range quartileCuts(rows, a) {
				for _, leftOfB := range quartileCuts(rows, b) {
					left, right := halves(rows, leftOfA, a)
					p, q := halves(left, leftOfB, b)
					s, t := halves(right, leftOfB, b)
					pair, supported := r.try(rows, a, p, q, s, t)
					if pair.price = price; supported < 4 || r.net(rows, pair) <= tie || pair.gain <= highest+tie {
						continue
					}
					c, _ := r.try(rows, a, left, right)
					if r.categorical[a] && !r.binary {
						c, supported = r.try(rows, a, values(rows, a)...)
					}
					if supported >= 2 && c.gain >= r.minGain*size(rows)-tie {
						first, highest = &c, pair.gain
					}
				}
			}
		}
	}
	return first
}

// grow describes the tree, with the branches of each test in sorted order.
func (r reference) grow(rows []example, depth int) string {
	var test *candidate
	if depth != r.maxDepth && len(classes(rows)) > 1 {
		if test = r.choose(rows); test == nil && r.criterion == "net_gain" && depth+1 != r.maxDepth {
			test = r.lookAhead(rows)
		}
	}
	if test == nil && r.regression {
		return describeLeaf(support(rows), mean(rows))
	} else if test == nil {
		most := slices.MaxFunc(classes(rows), func(a, b []example) int { return cmp.Compare(math.Round(size(a)*1e9), math.Round(size(b)*1e9)) })
		return describeLeaf(support(rows), most[0].y)
	}
	var branches []string
	for _, branch := range test.branches {
		var held []float64
		for _, part := range values(branch, test.feature) {
			held = append(held, part[0].x[test.feature])
		}
		branches = append(branches, fmt.Sprint(held, r.grow(branch, depth+1)))
	}
	return describeTest(test.feature, branches)
}

func describeLeaf(support, answer float64) string {
	return fmt.Sprintf("(%g rows → %.6f)", support, answer+1e-9)
}

func describeTest(feature int, branches []string) string {
	slices.Sort(branches)
	return fmt.Sprintf("(x%d\n%s)", feature, strings.Join(branches, "\n"))
}
