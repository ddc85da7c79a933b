package pushdown

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// Room implements grow.Fetcher. The rest of the memory is for histograms and the tree.
func (c *counter) Room() int {
	const bytesPerRow, mostBytes = 64, 1 << 36
	rows := c.settings.Limits.Memory.Part(4, mostBytes) / (bytesPerRow + int64(len(c.Bins))*max(1, binned.CodeBytes(c.Bins)))
	if most := c.source.MostResultBytes(); most > 0 {
		const sentCellBytes = 10
		rows = min(rows, most/(sentCellBytes*int64(1+len(c.columns()))))
	}
	return int(rows)
}

// Fetch implements grow.Fetcher.
func (c *counter) Fetch(ctx context.Context, nodes []*grow.Open) (grow.Splitter, error) {
	work.Phase(ctx, "fetching the rows of small nodes")
	if binned.MostBins(c.Bins) <= math.MaxUint8 {
		return fetch[uint8](ctx, c, nodes)
	}
	return fetch[uint16](ctx, c, nodes)
}

func fetch[C binned.Code](ctx context.Context, c *counter, nodes []*grow.Open) (grow.Splitter, error) {
	next, ends, rows := make([]int, len(nodes)), make([]int, len(nodes)), 0
	for i, o := range nodes {
		next[i], rows = rows, rows+o.Rows.Len()
		ends[i] = rows
	}
	labels, width := make([]float64, rows), len(c.Bins)
	matrix := &binned.Matrix[C]{Bins: c.Bins, Codes: make([]C, rows*width)}
	table := &data.Table{Label: &data.Column{Feature: c.Label.Feature}, Features: c.Features}
	if c.Weights != nil {
		table.Weights = make([]float64, rows)
	}
	err := c.source.Query(ctx, "SELECT node, "+strings.Join(c.columns(), ", ")+" FROM "+c.rowsOf(nodes)+" AS r", func(row []data.Value) error {
		node := row[0].Int()
		at := next[node]
		if next[node]++; at == ends[node] || c.Classes != nil && int(row[1].Int()) >= len(c.Label.Categories) {
			return remote.ErrDrift
		}
		if labels[at] = row[1].Float(); table.Weights != nil {
			table.Weights[at] = row[2].Float()
		}
		for feature, bin := range row[len(row)-width:] {
			if int(bin.Int()) > c.Bins[feature].Count {
				return remote.ErrDrift
			}
			matrix.Codes[at*width+feature] = C(bin.Int())
		}
		return nil
	})
	if err == nil && !slices.Equal(next, ends) {
		err = remote.ErrDrift
	}
	if err != nil {
		return nil, err
	}
	for _, label := range labels {
		if table.Label.Values.Append(label); c.Classes != nil {
			table.Classes = append(table.Classes, uint16(label))
		}
	}
	return binned.Resume(nodes, table, matrix, c.settings), nil
}
