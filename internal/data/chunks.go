package data

const (
	chunkBits = 14
	chunkSize = 1 << chunkBits
)

// Chunks is a list that grows without copying, so that reading a table of
// unknown length leaves no garbage behind.
type Chunks[T any] struct {
	chunks [][]T
	length int
}

// Len is the number of items.
func (c *Chunks[T]) Len() int { return c.length }

// At is item i.
func (c *Chunks[T]) At(i int) T { return c.chunks[i>>chunkBits][i&(chunkSize-1)] }

// Set replaces item i.
func (c *Chunks[T]) Set(i int, item T) { c.chunks[i>>chunkBits][i&(chunkSize-1)] = item }

// Chunks is the number of chunks that the items lie in.
func (c *Chunks[T]) Chunks() int { return (c.length + chunkSize - 1) >> chunkBits }

// Chunk is the items of one chunk, and the index of the first. Lists of one
// length have the same chunks.
func (c *Chunks[T]) Chunk(chunk int) (first int, items []T) {
	first = chunk << chunkBits
	return first, c.chunks[chunk][:min(chunkSize, c.length-first)]
}

// Append adds an item at the end.
func (c *Chunks[T]) Append(item T) {
	last := c.length >> chunkBits
	if last == len(c.chunks) {
		// The first chunk starts empty, as most tables are small.
		c.chunks = append(c.chunks, make([]T, 0, min(c.length, chunkSize)))
	}
	c.chunks[last] = append(c.chunks[last], item)
	c.length++
}

// keep drops all but the items at those ascending indexes. Nothing may be
// appended afterwards.
func (c *Chunks[T]) keep(indexes []int32) {
	for to, from := range indexes {
		c.Set(to, c.At(int(from)))
	}
	c.length = len(indexes)
}
