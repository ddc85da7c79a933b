package spill

const (
	chunkBits = 14
	chunkSize = 1 << chunkBits

	// ChunkBytes is the memory for reading a column of Numbers that is on file.
	ChunkBytes = 8 * chunkSize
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
