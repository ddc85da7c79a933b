// Package budget refuses work that will not fit in memory. Go cannot recover
// from running out, so the need is estimated and checked before allocating.
package budget

import (
	"fmt"
	"sync"
)

const megabyte = 1 << 20

// notWorthAsking is memory that any process is taken to have.
const notWorthAsking = 16 * megabyte

// A Budget is the memory that one job may use. The zero Budget takes its
// limit from the machine. It is safe for concurrent use.
type Budget struct {
	MaxMB int // the max_memory_mb option, or 0

	once      sync.Once
	machineMB int64
}

// Fits reports whether a job may use that many bytes in all.
func (b *Budget) Fits(bytes int64) bool {
	if b.MaxMB == 0 && bytes < notWorthAsking {
		return true
	}
	return inMB(bytes) <= b.limitMB()
}

// Check is Fits with an error that gives the amount and what to try.
func (b *Budget) Check(bytes int64) error {
	if b.Fits(bytes) {
		return nil
	}
	return b.Refuse("about", bytes)
}

// CheckSoFar is Check for a job that is still growing.
func (b *Budget) CheckSoFar(bytes int64) error {
	if b.Fits(bytes) {
		return nil
	}
	return b.Refuse("more than", bytes)
}

// Refuse is the error for a job that needs "about" or "more than" that many bytes.
func (b *Budget) Refuse(how string, bytes int64) error {
	limit := fmt.Sprintf("max_memory_mb is %d", b.MaxMB)
	if b.MaxMB == 0 {
		limit = fmt.Sprintf("this machine can spare %d MB", b.limitMB())
	}
	return Refusal(fmt.Sprintf(`this needs %s %d MB of memory, and %s; use fewer rows (a WHERE or LIMIT), fewer "features", `+
		`a smaller model ("max_depth", "min_leaf", "trees"), or raise "max_memory_mb"`, how, inMB(bytes), limit))
}

// A Refusal is the error of a job that does not fit.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Part is the memory for one kind of buffer: one of that many parts of the budget, and at most some bytes.
func (b *Budget) Part(parts, most int64) int64 {
	if b.Fits(parts * most) {
		return most
	}
	if b.IsExhausted() {
		return min(most, notWorthAsking/parts)
	}
	return b.limitMB() * megabyte / parts
}

// IsExhausted reports whether the machine can spare next to nothing.
func (b *Budget) IsExhausted() bool { return b.MaxMB == 0 && !b.Fits(notWorthAsking) }

func (b *Budget) limitMB() int64 {
	if b.MaxMB > 0 {
		return int64(b.MaxMB)
	}
	// The rest is room for garbage and for the host program.
	b.once.Do(func() { b.machineMB = inMB(available()) * 2 / 3 })
	return b.machineMB
}

func inMB(bytes int64) int64 { return (bytes + megabyte - 1) / megabyte }
