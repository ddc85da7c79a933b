//go:build unix

package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
)

// A shape is a kind of table that could be slow, at a size.
type shape struct {
	title         string
	rows, numbers int
	sql           string
	// change makes this shape's row from a label with two classes, a category,
	// a weight, and numbers of which the first two carry a noisy signal.
	change func(random *rand.Rand, row int, signal float64, cells []any)
}

const label, category, weight, firstNumber = 0, 1, 2, 3

func shapes(scale int) []shape {
	plain, n := training("m", `{"exclude": ["weight"]}`), *rows/20*scale
	return []shape{
		{"200 → 2,000 columns", *rows / 200, 200*scale - firstNumber, plain, nil},
		{"50 → 500 classes", *rows / 10, 8, plain, func(_ *rand.Rand, _ int, signal float64, cells []any) {
			cells[label] = fmt.Sprint("k", int(float64(25*scale)*(1+math.Erf(signal/2.5))))
		}},
		{"10,000 → 100,000 categories, 5 rows each", n, 8, plain, func(random *rand.Rand, _ int, signal float64, cells []any) {
			c := random.IntN(n / 5)
			cells[category], cells[label] = fmt.Sprint("v", c), signal+float64(c%3-1) > 0
		}},
		{"95% NULL, rows ×10", n, 20, plain, func(random *rand.Rand, _ int, _ float64, cells []any) {
			for i := firstNumber; i < len(cells); i++ {
				if random.IntN(20) > 0 {
					cells[i] = ""
				}
			}
		}},
		{"fractional weights, rows ×10", n, 8, training("m", `{"weight": "weight"}`), nil},
		{"regression, rows ×10", n, 8, plain, func(_ *rand.Rand, _ int, signal float64, cells []any) { cells[label] = signal }},
		{"sorted input, rows ×10", n, 8, plain, func(_ *rand.Rand, row int, signal float64, cells []any) {
			cells[firstNumber+2], cells[firstNumber+3], cells[label] = row, -float64(row)/3, signal+4*float64(row)/float64(n) > 2
		}},
		{"1,000 → 10,000 `tree_fit` groups, 50 rows each", n, 3,
			"SELECT count(m) FROM (SELECT tree_fit(label, tree_row('a', x0, 'b', x1, 'c', x2)) AS m FROM t GROUP BY (rowid - 1) / 50)", nil},
	}
}

// cliffs times each shape at two sizes, ten times apart.
func (b *bench) cliffs() {
	header("shape", "small", "large", "time")
	for i, named := range shapes(1) {
		var jobs []func() result
		for _, scale := range []int{1, 10} {
			s, database := shapes(scale)[i], fmt.Sprint("cliff", scale, ".db")
			os.Remove(b.path(database))
			b.load(database, "t", append([]string{"label", "category", "weight"}, numbered("x", s.numbers)...), s.rows, 1, s.draw)
			jobs = append(jobs, b.inGo(database, s.sql))
		}
		r := medians(jobs...)
		row(named.title, r[0].String(), r[1].String(), times(r[1].seconds, r[0].seconds))
	}
}

func (s shape) draw(random *rand.Rand, row int) []any {
	cells := []any{nil, fmt.Sprint("v", random.IntN(10)), 0.1 + random.Float64()}
	signal := random.NormFloat64()
	for i := range s.numbers {
		x := random.NormFloat64()
		cells, signal = append(cells, x), signal+x*one(i < 2)
	}
	cells[label] = signal > 0
	if s.change != nil {
		s.change(random, row, signal, cells)
	}
	return cells
}
