//go:build unix

package main

import (
	"bufio"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strings"
)

// A maker draws the cells of one row, the label first.
type maker func(random *rand.Rand, row int) []any

// load draws rows into a CSV file, which stays for others to import, and adds them to a table.
func (b *bench) load(database, table string, columns []string, rows int, seed uint64, draw maker) {
	file, err := os.Create(b.path("rows.csv"))
	if err != nil {
		log.Panic(err)
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(seed, 0))
	fmt.Fprintln(out, strings.Join(columns, ","))
	format := strings.Repeat("%v,", len(columns)-1) + "%v\n"
	for row := range rows {
		fmt.Fprintf(out, format, draw(random, row)...)
	}
	if out.Flush() != nil || file.Close() != nil {
		log.Panic("cannot write ", file.Name())
	}
	must(b.sqlrun, b.path(database), "--append", "--import", file.Name()+":"+table, "SELECT 1")
}

func numbered(prefix string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

var mixedColumns = strings.Fields("label x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 n0 n1 n2 n3 c0 c1 c2 c3")

// mixed has twelve normal numbers, four integers and four categories. Ten of
// them decide which of three classes a row has, but one label in twenty is random.
func mixed(random *rand.Rand, _ int) []any {
	cells := []any{nil}
	var x [12]float64
	for i := range x {
		x[i] = random.NormFloat64()
		cells = append(cells, x[i])
	}
	n := [4]int{random.IntN(5), random.IntN(20), random.IntN(100), random.IntN(10_000)}
	c := [4]int{random.IntN(3), random.IntN(8), random.IntN(20), random.IntN(50)}
	cells = append(cells, n[0], n[1], n[2], n[3])
	for _, category := range c {
		cells = append(cells, fmt.Sprint("v", category))
	}

	score := x[0] + 0.7*x[1]*x[2] + 0.3*x[4] + 0.25*float64(n[0]-2) + 0.8*float64(1-c[0]) +
		one(x[3] > 0.5) + 0.6*one(n[2] < 30) + 0.9*one(c[2]%3 == 0) - 0.7*one(c[3]%7 == 0)
	class := int(one(score > 0) + one(score > 1.4))
	if random.IntN(20) == 0 {
		class = random.IntN(3)
	}
	cells[0] = [3]string{"low", "mid", "high"}[class]
	return cells
}

func one(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
