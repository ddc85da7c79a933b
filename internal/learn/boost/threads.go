package boost

import (
	"context"
	"slices"
)

// Threads share either the rows, by blocks, or the features, by tiles.

// blockRows is how many rows a thread takes at a time.
const blockRows = 1 << 12

// threadsFor is how many threads some rows are worth.
func (c *counter) threadsFor(rows int) int { return max(1, min(len(c.threads), rows/blockRows)) }

// each shares n short jobs among that many threads.
func (c *counter) each(ctx context.Context, threads, n int, job func(thread, i int)) error {
	return c.settings.Space.Crew.Each(ctx, threads, n, func(thread, i int) error {
		job(thread, i)
		return nil
	})
}

// inBlocks shares rows among threads. Each takes a long stretch, which it is then likely to have in its cache.
func (c *counter) inBlocks(ctx context.Context, threads int, rows []int32, job func(thread int, rows []int32)) error {
	const longestStretch = 16 * blockRows
	stretches := threads * (1 + len(rows)/(threads*longestStretch))
	return c.each(ctx, threads, stretches, func(thread, i int) {
		for block := range slices.Chunk(rows[i*len(rows)/stretches:(i+1)*len(rows)/stretches], blockRows) {
			job(thread, block)
		}
	})
}

// A tile is a run of features, whose part of a histogram stays in a processor's own cache.
type tile struct{ number, first, end int }

const tileFeatures = 32

// tilesFor parts the features so that each thread has as many tiles.
func tilesFor(features, threads int) (tiles []tile) {
	const fewest = 4 // features in a tile
	n := threads * ((features + threads*tileFeatures - 1) / (threads * tileFeatures))
	n = max(1, min(n, features/fewest))
	for i := range n {
		tiles = append(tiles, tile{i, i * features / n, (i + 1) * features / n})
	}
	return tiles
}

func (c *counter) cellsOf(h histogram, t tile) histogram { return h[c.starts[t.first]:c.starts[t.end]] }

// inTiles shares the tiles among threads, if a job that touches that many cells is worth it.
// A thread mostly gets the same tiles in every call.
func (c *counter) inTiles(ctx context.Context, cells int, job func(thread int, t tile)) error {
	const worthAThread = 1 << 11
	threads := max(1, min(len(c.threads), len(c.tiles), cells/worthAThread))
	return c.each(ctx, threads, threads, func(thread, i int) {
		for _, t := range c.tiles[i*len(c.tiles)/threads : (i+1)*len(c.tiles)/threads] {
			job(thread, t)
		}
	})
}
