package store

import (
	"bytes"
	"container/list"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
)

// A Model is a decoded model and the bytes it came from. Neither may be changed.
type Model struct {
	*tree.Model
	Stored []byte
}

// Decode checks and decodes a model, unless the same bytes are in the cache.
func Decode(stored []byte) (*Model, error) {
	if m := cache.find(stored, len(stored)); m != nil {
		return m, nil
	}
	decoded, err := tree.Decode(stored)
	if err != nil {
		return nil, err
	}
	m := &Model{decoded, bytes.Clone(stored)}
	cache.add(m)
	return m, nil
}

const (
	// headSize is how much of a stored model is read to find it in the cache.
	// That is all of most models, and the digest of the rest.
	headSize = 16 << 10

	cacheBytes = 128 << 20
	// alwaysCached are the latest models, however large, so that a trigger
	// never decodes one for each row.
	alwaysCached = 2
)

// A Key tells models apart by their digest and length.
type Key struct {
	header [tree.HeaderSize]byte
	size   int
}

// KeyOf is the key of a model of that size, which starts with head.
func KeyOf(head []byte, size int) Key {
	key := Key{size: size}
	copy(key.header[:], head)
	return key
}

// cache is shared by all connections. It is keyed by content, so nothing that
// happens in a database can make it stale.
var cache = modelCache{byKey: map[Key]*list.Element{}}

type modelCache struct {
	mutex  sync.Mutex
	byKey  map[Key]*list.Element
	recent list.List // of *Model, the latest first
	bytes  int
}

func (c *modelCache) find(head []byte, size int) *Model {
	c.mutex.Lock()
	element := c.byKey[KeyOf(head, size)]
	if element != nil {
		c.recent.MoveToFront(element)
	}
	c.mutex.Unlock()
	if element != nil && bytes.HasPrefix(element.Value.(*Model).Stored, head) {
		return element.Value.(*Model)
	}
	return nil
}

func (c *modelCache) add(m *Model) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.byKey[m.key()] != nil {
		return
	}
	c.byKey[m.key()], c.bytes = c.recent.PushFront(m), c.bytes+m.Footprint()
	for c.bytes > cacheBytes && c.recent.Len() > alwaysCached {
		oldest := c.recent.Remove(c.recent.Back()).(*Model)
		delete(c.byKey, oldest.key())
		c.bytes -= oldest.Footprint()
	}
}

func (m *Model) key() Key { return KeyOf(m.Stored, len(m.Stored)) }

// Footprint estimates the memory that the model takes.
func (m *Model) Footprint() int { return 8<<10 + 12*len(m.Stored) }
