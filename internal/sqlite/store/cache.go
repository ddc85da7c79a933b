package store

import (
	"bytes"
	"container/list"
	"hash/maphash"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
)

// A Form is a way to hold a model in memory.
type Form uint8

const (
	Compact Form = 1 << iota // enough to score rows
	Full                     // every node
)

// A Model is a decoded model, in at least the forms that were asked for. It may not be changed.
type Model struct {
	Compact *predict.Model
	Full    *model.Model

	key      Key
	head     []byte // of the stored bytes
	checksum uint64 // of all of them
	bytes    int
}

const (
	// headSize is how much of a stored model is read to find it in the cache.
	// That is all of most models, and the digest of the rest.
	headSize = 16 << 10

	// CacheBytes is about the most memory that cached models take.
	CacheBytes = 128 << 20
	// alwaysCached are the latest models, however large, so that a trigger
	// never decodes one for each row.
	alwaysCached = 2
)

// Decode checks and decodes a model, unless the same bytes are in the cache.
func Decode(stored []byte, forms Form) (*Model, error) {
	m := Model{key: KeyOf(stored, len(stored)), checksum: maphash.Bytes(checksumSeed, stored)}
	if cached := cache.find(stored, len(stored)); cached == nil || cached.checksum != m.checksum {
		m.head = bytes.Clone(stored[:min(len(stored), headSize)])
	} else if cached.has(forms) {
		return cached, nil
	} else {
		m = *cached
	}
	var err error
	if forms&Full != 0 && m.Full == nil {
		if m.Full, err = model.Decode(stored); err == nil {
			m.bytes += 8<<10 + m.Full.Bytes()
		}
	}
	if forms&Compact != 0 && m.Compact == nil && err == nil {
		if m.Compact, err = predict.Decode(stored); err == nil {
			m.bytes += 8<<10 + m.Compact.Bytes()
		}
	}
	if err != nil {
		return nil, err
	}
	cache.add(&m)
	return &m, nil
}

var checksumSeed = maphash.MakeSeed()

func (m *Model) has(forms Form) bool {
	return (forms&Compact == 0 || m.Compact != nil) && (forms&Full == 0 || m.Full != nil)
}

// StartsAs reports whether the model's first bytes are those of stored.
func (m *Model) StartsAs(stored []byte) bool { return bytes.HasPrefix(stored, m.head) }

// Bytes estimates the memory that the model takes.
func (m *Model) Bytes() int { return m.bytes + len(m.head) }

// A Key tells models apart by their digest and length.
type Key struct {
	header [model.HeaderSize]byte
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
	defer c.mutex.Unlock()
	element := c.byKey[KeyOf(head, size)]
	if element == nil || !element.Value.(*Model).StartsAs(head) {
		return nil
	}
	c.recent.MoveToFront(element)
	return element.Value.(*Model)
}

func (c *modelCache) add(m *Model) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if old := c.byKey[m.key]; old != nil {
		c.remove(old)
	}
	c.byKey[m.key], c.bytes = c.recent.PushFront(m), c.bytes+m.Bytes()
	for c.bytes > CacheBytes && c.recent.Len() > alwaysCached {
		c.remove(c.recent.Back())
	}
}

func (c *modelCache) remove(element *list.Element) {
	m := c.recent.Remove(element).(*Model)
	delete(c.byKey, m.key)
	c.bytes -= m.Bytes()
}
