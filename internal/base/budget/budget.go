// Package budget refuses work that will not fit in memory. Go cannot recover
// from running out, so whoever is about to allocate much reserves it first.
package budget

import (
	"fmt"
	"runtime"
	"sync"
)

const megabyte = 1 << 20

// notWorthAsking is memory that any process is taken to have.
const notWorthAsking = 6 * megabyte

// Limits are the resources that a job may use.
type Limits struct {
	Threads int
	Memory  *Account
}

// MachineLimits are all cores, and the memory that the machine can spare.
func MachineLimits() Limits { return Limits{runtime.GOMAXPROCS(0), New(0)} }

// An Account is memory that has been reserved from a job's budget, and is given
// back together. It is safe for concurrent use.
type Account struct {
	*job
	parent *Account
	bytes  int64 // its own, and those of the accounts below it
}

// A job is what all its accounts share.
type job struct {
	lock      sync.Mutex
	maxMB     int // the option max_memory_mb, or 0
	machineMB func() int64
	top       *Account
	heap      heapLimit
}

// New starts a job's budget: that many megabytes, or for 0 what the machine can spare.
func New(maxMB int) *Account {
	a := &Account{job: &job{maxMB: maxMB}}
	a.top = a
	// The rest is room for garbage and for the host program.
	a.machineMB = sync.OnceValue(func() int64 { return inMB(available()) * 2 / 3 })
	return a
}

// Sub starts an account for a part of the work.
func (a *Account) Sub() *Account { return &Account{job: a.job, parent: a} }

// Close gives back all that the account and those below it have reserved.
func (a *Account) Close() {
	a.lock.Lock()
	defer a.lock.Unlock()
	a.add(-a.bytes)
	a.parent = nil
	if a == a.top {
		a.heap.lift()
	}
}

func (a *Account) add(bytes int64) {
	for ; a != nil; a = a.parent {
		a.bytes += bytes
	}
}

// Reserve takes more bytes, or refuses with the amount and what to try.
func (a *Account) Reserve(bytes int64) error { return a.reserve("about", bytes) }

// Grow is Reserve for work that will go on to need yet more.
func (a *Account) Grow(bytes int64) error { return a.reserve("more than", bytes) }

// GrowTo is Grow up to a total for this account. It may also shrink.
func (a *Account) GrowTo(total int64) error { return a.Grow(total - a.Bytes()) }

// Release gives back some bytes.
func (a *Account) Release(bytes int64) { a.reserve("", -bytes) }

func (a *Account) reserve(how string, bytes int64) error {
	a.lock.Lock()
	defer a.lock.Unlock()
	if bytes > 0 && !a.allows(a.top.bytes+bytes) {
		return a.refusal(how, a.top.bytes+bytes)
	}
	a.add(bytes)
	a.heap.follow(a.job)
	return nil
}

// Bytes is what the account and those below it have reserved.
func (a *Account) Bytes() int64 {
	a.lock.Lock()
	defer a.lock.Unlock()
	return a.bytes
}

// Fits reports whether that many more bytes could be reserved.
func (a *Account) Fits(bytes int64) bool { return a.allows(a.top.Bytes() + bytes) }

// Check is Reserve without taking the bytes, to refuse early what would be refused later.
func (a *Account) Check(bytes int64) error {
	if a.Fits(bytes) {
		return nil
	}
	return a.refusal("about", a.top.Bytes()+bytes)
}

// Part is the memory for one kind of buffer: one of that many parts of the whole budget, and at most some bytes.
func (a *Account) Part(parts, most int64) int64 {
	switch {
	case a.allows(parts * most):
		return most
	case a.IsExhausted():
		return min(most, notWorthAsking/parts)
	}
	return a.limitMB() * megabyte / parts
}

// IsExhausted reports whether the machine can spare next to nothing.
func (a *Account) IsExhausted() bool { return a.maxMB == 0 && !a.allows(notWorthAsking) }

func (j *job) allows(total int64) bool {
	return j.maxMB == 0 && total < notWorthAsking || inMB(total) <= j.limitMB()
}

func (j *job) limitMB() int64 {
	if j.maxMB > 0 {
		return int64(j.maxMB)
	}
	return j.machineMB()
}

func (j *job) refusal(how string, total int64) error {
	limit := fmt.Sprintf("max_memory_mb is %d", j.maxMB)
	if j.maxMB == 0 {
		limit = fmt.Sprintf("this machine can spare %d MB", j.limitMB())
	}
	return Refusal(fmt.Sprintf(`this needs %s %d MB of memory, and %s; use fewer rows (a WHERE or LIMIT), fewer "features", `+
		`a smaller model ("max_depth", "min_leaf", "trees"), or raise "max_memory_mb"`, how, inMB(total), limit))
}

// A Refusal is the error of work that does not fit in memory.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// inMB rounds up.
func inMB(bytes int64) int64 { return bytes/megabyte + min(bytes%megabyte, 1) }
