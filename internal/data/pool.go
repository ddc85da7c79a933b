package data

import (
	"encoding/binary"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"
)

// A pool holds the values of a column that are no plain numbers. The first ones,
// which later rows may point to again, always stay in memory.
type pool struct {
	resident Chunks[Value]
	arena    []byte
	bytes    int64 // an estimate of its memory

	// On file, the other values lie in pages.
	file   *spill.File
	pages  []page
	open   []byte // the page that is being filled
	length int
	cached []Value // the page that was read last
	first  int     // of those
	read   []byte
}

type page struct {
	end, size int // the index past its last value; its bytes
	offset    int64
}

const (
	// pooledValueBytes covers a Value, and its place in the tables that encode it.
	pooledValueBytes = 64
	pageBytes        = 1 << 15
)

// add copies a value, and gives its index.
func (p *pool) add(v Value) int {
	p.length++
	if p.file != nil && p.length > mostShared {
		p.open = append(p.open, byte(v.kind))
		p.open = binary.AppendUvarint(binary.AppendUvarint(p.open, v.bits), uint64(len(v.bytes)))
		if p.open = append(p.open, v.bytes...); len(p.open) >= pageBytes {
			p.closePage()
		}
		return p.length - 1
	}
	if len(v.bytes) > cap(p.arena)-len(p.arena) {
		p.arena = make([]byte, 0, max(len(v.bytes), min(2*cap(p.arena), 1<<20)))
	}
	start := len(p.arena)
	p.arena = append(p.arena, v.bytes...)
	v.bytes, v.subtype = p.arena[start:len(p.arena):len(p.arena)], 0
	p.resident.Append(v)
	p.bytes += int64(pooledValueBytes + len(v.bytes))
	return p.length - 1
}

func (p *pool) closePage() {
	closed := page{p.length, len(p.open), p.file.Reserve(int64(len(p.open)))}
	spill.Write(p.file, p.open, closed.offset)
	p.pages, p.open = append(p.pages, closed), p.open[:0]
}

// at is value i. On file it is valid until the next call.
func (p *pool) at(i int) Value {
	if i < p.resident.Len() {
		return p.resident.At(i)
	}
	if uint(i-p.first) >= uint(len(p.cached)) {
		p.readPage(i)
	}
	return p.cached[i-p.first]
}

func (p *pool) readPage(i int) {
	if len(p.open) > 0 {
		p.closePage()
	}
	found := p.pages[sort.Search(len(p.pages), func(n int) bool { return p.pages[n].end > i })]
	p.read, p.cached = slices.Grow(p.read[:0], found.size)[:found.size], p.cached[:0]
	spill.Read(p.file, p.read, found.offset)
	for rest := p.read; len(rest) > 0; {
		bits, n := binary.Uvarint(rest[1:])
		size, m := binary.Uvarint(rest[1+n:])
		p.cached = append(p.cached, Value{kind: Type(rest[0]), bits: bits, bytes: rest[1+n+m:][:size]})
		rest = rest[1+n+m+int(size):]
	}
	p.first = found.end - len(p.cached)
}

func (p *pool) spillTo(file *spill.File) {
	spilled := pool{file: file}
	for i := range p.length {
		spilled.add(p.at(i))
	}
	*p = spilled
}
