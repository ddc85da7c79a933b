package pushdown

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Room implements grow.Fetcher. The rest of the memory is for histograms and the tree.
func (c *counter) Room() int {
	const bytesPerRow, mostBytes = 64, 1 << 36
	rows := c.settings.Space.Memory.Part(4, mostBytes) / (bytesPerRow + int64(len(c.bins))*int64(dataset.CodeBytes(c.bins)))
	if most := c.source.MostResultBytes(); most > 0 {
		const sentCellBytes = 10
		rows = min(rows, most/(sentCellBytes*int64(1+len(c.columns()))))
	}
	return int(rows)
}

// Fetch implements grow.Fetcher.
func (c *counter) Fetch(ctx context.Context, nodes []*grow.Open) (grow.Splitter, error) {
	work.Phase(ctx, "fetching the rows of small nodes")
	next, ends, rows := make([]int, len(nodes)), make([]int, len(nodes)), 0
	for i, o := range nodes {
		next[i], rows = rows, rows+o.Rows.Len()
		ends[i] = rows
	}
	if c.fetched != nil {
		c.fetched.Close()
	}
	settings := *c.settings
	settings.Space = c.settings.Space.Sub(c.settings.Space.Threads)
	c.fetched = settings.Space
	fetched, bins := dataset.NewBinned(c.fetched, c.Schema, c.bins, rows), make([]uint32, len(c.bins))
	err := c.source.Query(ctx, "SELECT node, "+strings.Join(c.columns(), ", ")+" FROM "+c.rowsOf(nodes)+" AS r", func(row []value.Value) error {
		node := row[0].Int()
		at := next[node]
		next[node]++
		o := schema.Outcome{Actual: row[1].Float(), Weight: 1}
		if at == ends[node] || !c.IsRegression() && int(o.Actual) >= len(c.Label.Categories) {
			return remote.ErrDrift
		}
		if c.IsWeighted {
			o.Weight = row[2].Float()
		}
		for feature, bin := range row[len(row)-len(bins):] {
			if int(bin.Int()) > c.bins[feature].Count {
				return remote.ErrDrift
			}
			bins[feature] = uint32(bin.Int())
		}
		fetched.Set(at, o, bins)
		return nil
	})
	if err == nil && !slices.Equal(next, ends) {
		err = remote.ErrDrift
	}
	if err != nil {
		return nil, err
	}
	return binned.NewDatasetSplitter(ctx, fetched, &settings, nodes...)
}
