package learn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/exact"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A leak is a feature that alone gives every row's label, by a rule too simple
// to be chance: a label for each of a few values, a range of values for each
// class, or a number that only rises or only falls with it.

// leakRows is the size from which such a feature is more likely a leak than a discovery.
const leakRows = 100

// mostLeakRows bounds the search's memory where memory may be short.
const mostLeakRows = 1 << 16

// findLeaks names the leaks. A few rows clear nearly every feature, so only the
// suspects are tried on more rows, and at last on all, or where memory may be short on about mostLeakRows.
func findLeaks(ctx context.Context, table *dataset.Columns, suspects []*dataset.Column, copies dataset.Copies, isBinned bool) (names []string, err error) {
	const rowBytes = 80 // of each thread: a copy of a feature, and its sorted list
	n, most, threads := table.Len(), math.MaxInt, table.Space.Threads
	if isBinned || table.IsOnFile() || !table.Space.Memory.Fits(rowBytes*int64(threads)*int64(n)) {
		most = mostLeakRows
	}
	if n < leakRows {
		return nil, nil
	}
	random := rand.New(rand.NewPCG(0, 0))
	// Among this many rows, a feature with n/10 values repeats one but for a chance of e⁻⁴⁵.
	for size := 50 + 3*int(math.Sqrt(float64(n))); len(suspects) > 0; size *= 8 {
		rows := someRows(random, n, min(size, most))
		labels, isLast := table.Label.At(rows), len(rows) == n || size >= most
		err := work.Each(ctx, grow.ThreadsFor(len(rows)*len(suspects), threads), len(suspects), func(_, i int) error {
			if !mayDecide(labels, suspects[i].At(rows), max(1, copies.Times), isLast) {
				suspects[i] = nil
			}
			return nil
		})
		suspects = slices.DeleteFunc(suspects, func(c *dataset.Column) bool { return c == nil })
		if err != nil || isLast {
			for _, column := range suspects {
				names = append(names, column.Name)
			}
			return names, err
		}
	}
	return nil, nil
}

// someRows draws about that many of n rows without replacement, or all if that is most of them.
func someRows(random *rand.Rand, n, size int) []int32 {
	if 2*size > n {
		return ints.UpTo(int32(n))
	}
	rows := make([]int32, size)
	for i := range rows {
		rows[i] = random.Int32N(int32(n))
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// mayDecide reports whether a feature can be a leak, as far as some rows show.
func mayDecide(labels, column *dataset.Column, copies float64, isLast bool) bool {
	list := exact.SortColumn(column, ints.UpTo(int32(column.Values.Len())))
	label := func(e split.Entry) float64 { return labels.Values.At(int(e.Row)) }
	values, rises, falls := 1, 0, 0
	for i := 1; i < len(list); i++ {
		before, now := label(list[i-1]), label(list[i])
		if list[i].Rank != list[i-1].Rank {
			values++
		} else if now != before {
			return false
		}
		if now > before {
			rises++
		} else if now < before {
			falls++
		}
	}
	isOrdered := rises+falls < len(labels.Categories) || labels.Kind != schema.Categorical && (rises == 0 || falls == 0)
	if !isLast {
		return isOrdered || values < len(list)
	}
	return rises+falls > 0 && (isOrdered || 10*copies*float64(values) <= float64(len(list)))
}
