package spill

import (
	"math"
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// ResidentValues is how many of a list of Values stay in memory, to be read in any order, unless they are long.
const ResidentValues = 1 << 12

// Values is a list of the values of a column that are no plain numbers.
type Values struct {
	resident Chunks[value.Value]
	arena    []byte
	bytes    int64 // an estimate of its memory

	// On file, the other values lie in pages.
	file   *File
	pages  []page
	open   []byte // the page that is being filled
	length int
	cached []value.Value // the page that was read last
	first  int           // of those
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
	residentBytes    = 1 << 20
)

// Len is the number of values.
func (p *Values) Len() int { return p.length }

// Bytes estimates their memory.
func (p *Values) Bytes() int64 { return p.bytes + int64(cap(p.open)) }

// Add copies a value, and gives its index.
func (p *Values) Add(v value.Value) int {
	p.length++
	if p.file != nil && (p.length > ResidentValues || p.bytes > residentBytes) {
		p.open = value.AppendBinary(p.open, v)
		if len(p.open) >= pageBytes {
			p.closePage()
		}
		return p.length - 1
	}
	if len(v.Bytes()) > cap(p.arena)-len(p.arena) {
		p.arena = make([]byte, 0, max(len(v.Bytes()), min(2*cap(p.arena), 1<<20)))
	}
	v = value.Shortened(v, math.MaxInt)
	v, p.arena = value.CloneInto(v, p.arena)
	p.resident.Append(v)
	p.bytes += int64(pooledValueBytes + len(v.Bytes()))
	return p.length - 1
}

func (p *Values) closePage() {
	closed := page{p.length, len(p.open), p.file.reserve(int64(len(p.open)))}
	write(p.file, p.open, closed.offset)
	p.pages, p.open = append(p.pages, closed), p.open[:0]
}

// At is value i. On file it is valid until the next call.
func (p *Values) At(i int) value.Value {
	if i < p.resident.Len() {
		return p.resident.At(i)
	}
	if uint(i-p.first) >= uint(len(p.cached)) {
		p.readPage(i)
	}
	return p.cached[i-p.first]
}

func (p *Values) readPage(i int) {
	if len(p.open) > 0 {
		p.closePage()
	}
	found := p.pages[sort.Search(len(p.pages), func(n int) bool { return p.pages[n].end > i })]
	p.read, p.cached = slices.Grow(p.read[:0], found.size)[:found.size], p.cached[:0]
	read(p.file, p.read, found.offset)
	for rest := p.read; len(rest) > 0; {
		var v value.Value
		v, rest = value.CutBinary(rest)
		p.cached = append(p.cached, v)
	}
	p.first = found.end - len(p.cached)
}

// SpillTo moves the values to a file, where later ones will go too.
func (p *Values) SpillTo(file *File) {
	spilled := Values{file: file}
	for i := range p.length {
		spilled.Add(p.At(i))
	}
	*p = spilled
}
