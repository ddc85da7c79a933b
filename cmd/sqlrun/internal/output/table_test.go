package output

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Whatever the width, lines fit and line up, and no character is lost.
func TestTablesFitTheTerminal(t *testing.T) {
	words := []string{"x", "x y z x", "成绩成绩x", "😀x", strings.Repeat("x成 ", 40), "x\x1b[2J", "x\nx"}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var out strings.Builder
		p, marks := &table{screen: screen{Writer: bufio.NewWriter(&out), width: 20 + random.IntN(80)}}, 0
		for i := range 2 + random.IntN(12) {
			p.columns = append(p.columns, fmt.Sprint("列", i))
		}
		for range 3 {
			var row []value.Value
			for row = append(row, value.Int(1)); len(row) < len(p.columns); {
				word := words[random.IntN(len(words))]
				row, marks = append(row, value.Text(word)), marks+strings.Count(strings.Replace(word, "\x1b", `\x1b`, 1), "x")
			}
			p.row(row)
		}
		p.end()
		p.Flush()
		frame := 0
		for line := range strings.Lines(out.String()) {
			width := uniseg.StringWidth(strings.TrimSuffix(line, "\n"))
			if strings.HasPrefix(line, "┌") {
				frame = width
			}
			if width != frame || width > p.width || strings.Contains(line, "\x1b") || strings.Count(out.String(), "x") != marks {
				t.Fatalf("seed %d, at %d columns:\n%s", seed, p.width, out.String())
			}
		}
	}
}
