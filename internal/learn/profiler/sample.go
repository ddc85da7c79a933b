package profiler

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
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
			categories[i] = append(categories[i], d.HashOfCell(category))
		}
	}
	// The chunks are hashed on all threads, and gathered in any order, as the result does not depend on that.
	var gathering sync.Mutex
	limit, threads := uint64(math.MaxUint64), rows.Space.Threads
	hashers := make([]hasher, threads)
	err = work.Each(ctx, threads, rows.Label.Values.Chunks(), func(thread, chunk int) error {
		first, hashes := hashers[thread].hash(&d.Fingerprint, columns, categories, chunk)
		gathering.Lock()
		defer gathering.Unlock()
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
		return nil
	})
	sample = lowest(sample)
	d.keep(sample)
	return sample, err
}

// A hasher is one thread's scratch space.
type hasher struct {
	cells  []float64
	hashes []uint64
}

// hash gives those of a chunk's rows, and the number of the first. The first column is the label.
func (h *hasher) hash(f *profile.Fingerprint, columns []*dataset.Column, categories [][]uint64, chunk int) (first int, hashes []uint64) {
	first, labels := columns[0].Values.Chunk(chunk, &h.cells)
	h.hashes = h.hashes[:0]
	for _, label := range labels {
		if categories[0] != nil {
			h.hashes = append(h.hashes, categories[0][int(label)])
		} else {
			h.hashes = append(h.hashes, f.HashOfCell(value.Float(label)))
		}
	}
	for i := 1; i < len(columns); i++ {
		_, cells := columns[i].Values.Chunk(chunk, &h.cells)
		mixIn(f, h.hashes, cells, categories[i])
	}
	return first, h.hashes
}

// mixIn is profile.Matcher's hash, a column at a time.
func mixIn(f *profile.Fingerprint, hashes []uint64, cells []float64, categories []uint64) {
	if categories == nil {
		f.MixIn(hashes, cells)
		return
	}
	for i, x := range cells {
		if x == x {
			hashes[i] = ints.Mix(hashes[i], categories[int(x)])
		} else {
			hashes[i] = ints.Mix(hashes[i], f.HashOf(x))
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
