package profiler

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/profile"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A pick is a row of the sample, and how many are equal to it.
type pick struct {
	hash       uint64
	row, times int
}

// fingerprint also gives the rows with the lowest hashes.
func (d *Draft) fingerprint(ctx context.Context, rows *dataset.Columns) (sample []pick, err error) {
	columns := append([]*dataset.Column{rows.Label}, rows.Features...)
	categories := make([][]uint64, len(columns))
	for i, column := range columns {
		for _, category := range column.Categories {
			categories[i] = append(categories[i], value.Hash(category))
		}
	}
	var scratch []float64
	var hashes []uint64
	limit := uint64(math.MaxUint64)
	for chunk := 0; chunk < rows.Label.Values.Chunks() && ctx.Err() == nil; chunk++ {
		first, labels := rows.Label.Values.Chunk(chunk, &scratch)
		hashes = hashes[:0]
		for _, label := range labels {
			if categories[0] != nil {
				hashes = append(hashes, categories[0][int(label)])
			} else {
				hashes = append(hashes, value.Hash(value.Float(label)))
			}
		}
		for i := 1; i < len(columns); i++ {
			_, cells := columns[i].Values.Chunk(chunk, &scratch)
			mixIn(hashes, cells, categories[i])
		}
		for i, hash := range hashes {
			d.Sum += hash
			if hash <= limit {
				sample = append(sample, pick{hash, first + i, 1})
			}
		}
		if len(sample) > 2*sampledRows {
			if sample = lowest(sample); len(sample) == sampledRows {
				limit = sample[sampledRows-1].hash
			}
		}
	}
	sample = lowest(sample)
	d.keep(sample)
	return sample, ctx.Err()
}

// mixIn is profile.Matcher's hash, a column at a time.
func mixIn(hashes []uint64, cells []float64, categories []uint64) {
	for i, x := range cells {
		if categories != nil && x == x {
			hashes[i] = ints.Mix(hashes[i], categories[int(x)])
		} else {
			hashes[i] = ints.Mix(hashes[i], profile.HashOf(x))
		}
	}
}

// lowest joins equal rows, and keeps those with the lowest hashes, in that order.
func lowest(picks []pick) []pick {
	slices.SortFunc(picks, func(a, b pick) int { return cmp.Compare(a.hash, b.hash) })
	joined := picks[:0]
	for _, p := range picks {
		if last := len(joined) - 1; last >= 0 && joined[last].hash == p.hash {
			joined[last].times += p.times
		} else {
			joined = append(joined, p)
		}
	}
	return joined[:min(len(joined), sampledRows)]
}

func (d *Draft) keep(sample []pick) {
	d.Limit = math.MaxUint64
	if len(sample) > keptRows {
		sample, d.Limit = sample[:keptRows], sample[keptRows-1].hash
	}
	withTimes := map[int]float64{}
	for _, p := range sample {
		withTimes[p.times]++
	}
	for _, p := range sample {
		// Chance does not give far more rows one count than the counts beside it. Those were copied, so each is one row.
		const manyRows, manyTimes = 50, 3
		if withTimes[p.times] > manyRows+manyTimes*math.Sqrt(withTimes[p.times-1]*withTimes[p.times+1]) {
			p.times = 1
		}
		d.Sampled += p.times
		switch p.times {
		case 1:
			d.Singles = append(d.Singles, uint32(p.hash))
		case 2:
			d.Pairs++
		}
	}
	slices.Sort(d.Singles)
}
