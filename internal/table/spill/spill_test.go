package spill_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
)

func TestSortOrdersByBothKeysAndKeepsRowsWhole(t *testing.T) {
	tabletest.InEachPlace(t, func(t *testing.T, space *spill.Space) {
		type row struct{ key, tie, load uint64 }
		random, rows := rand.New(rand.NewPCG(0, 0)), make([]row, 50_000)
		table := space.NewTable(len(rows), 8, 8, 8)
		var columns [3][]uint64
		for i := range rows {
			// Half of the rows share a key, so that a part outgrows a block.
			rows[i] = row{random.Uint64() * uint64(i%2), random.Uint64(), uint64(i)}
			for column, x := range []uint64{rows[i].key, rows[i].tie, rows[i].load} {
				columns[column] = append(columns[column], x)
			}
		}
		for column, cells := range columns {
			spill.Put(table, column, 0, cells)
		}
		space.Sort(t.Context(), table, 0, 1)

		slices.SortFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.tie, b.tie)) })
		var got []row
		for b := range table.All(t.Context()) {
			for i := range b.Len {
				got = append(got, row{spill.Column[uint64](b, 0)[i], spill.Column[uint64](b, 1)[i], spill.Column[uint64](b, 2)[i]})
			}
		}
		if !slices.Equal(got, rows) {
			t.Error("the rows are not in the order of their keys")
		}
	})
}

func TestNumbersKeepTheirCellsInEveryForm(t *testing.T) {
	for name, cell := range map[string]func(i int) float64{
		"small whole numbers":     func(i int) float64 { return float64(i % 300) },
		"the code of NULL":        func(i int) float64 { return float64(math.MaxUint16 - i%2) },
		"NULLs":                   func(i int) float64 { return []float64{1, math.NaN()}[i%2] },
		"fractions, now and then": func(i int) float64 { return float64(i%7) + float64(i%20_000/19_999)/2 },
	} {
		for _, spillAt := range []int{-1, 0, 20_000} {
			var n spill.Numbers
			var want []float64
			for i := range 60_000 {
				if i == spillAt {
					n.SpillTo(tabletest.Space(t).NewFile())
				}
				n.Append(cell(i))
				want = append(want, -cell(i))
			}
			n.Update(func(_ int, cells []float64) {
				for i := range cells {
					cells[i] = -cells[i]
				}
			})
			var got []float64
			for _, cells := range n.All() {
				got = append(got, cells...)
			}
			if slices.Compare(got, want) != 0 {
				t.Errorf("%s, spilled at %d: the cells have changed", name, spillAt)
			}
		}
	}
}

func TestClosingASpaceGivesBackItsMemory(t *testing.T) {
	space := tabletest.Space(t)
	part := space.Sub(1)
	part.Sub(1).NewTable(1000, 8)
	if got := space.Memory.Bytes(); got != 8000 {
		t.Errorf("a table of 8000 bytes has reserved %d", got)
	}
	part.Close()
	if got := space.Memory.Bytes(); got != 0 {
		t.Errorf("%d bytes are still reserved", got)
	}
}
