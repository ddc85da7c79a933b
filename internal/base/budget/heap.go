package budget

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// Go lets garbage grow as large as the memory in use, which would double a job's peak. So
// while a job runs, the collector is told to keep near the job's budget. That setting is
// the whole process's, and is only touched in a program that says it is ours.

var process struct {
	sync.Mutex
	isOurs       bool
	usual        int64 // the limit while no job runs
	base, shares int64 // the memory that was in use before the jobs, and what they may add
}

// OwnCollector lets jobs set the garbage collector's memory limit. It also has a small heap collected less often.
func OwnCollector() {
	process.Lock()
	defer process.Unlock()
	if !process.isOurs {
		process.isOurs = true
		spareSmallHeap()
	}
}

// spareSmallHeap lets garbage grow four times as large as usual, until more than a few megabytes are in use.
// A short command then needs no collection, and a run of small jobs few, which saves each an eighth of its time.
func spareSmallHeap() {
	const usual, percent, smallBytes = 100, 400, 4 * megabyte
	if asked := debug.SetGCPercent(percent); asked != usual { // by GOGC
		debug.SetGCPercent(asked)
		return
	}
	var afterCollection func(struct{})
	afterCollection = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		if live[0].Value.Uint64() > smallBytes {
			debug.SetGCPercent(usual)
		} else {
			runtime.AddCleanup(new([64]byte), afterCollection, struct{}{})
		}
	}
	afterCollection(struct{}{})
}

// A heapLimit is one job's share of that limit.
type heapLimit struct {
	isWanted bool
	share    int64
}

// LimitGarbage has the collector keep near the budget, until the account from [New] is closed.
func (a *Account) LimitGarbage() { a.heap.isWanted = true }

// follow sets the limit once a job is large enough for that to matter.
func (h *heapLimit) follow(j *job) {
	if !h.isWanted || h.share > 0 || j.top.bytes < notWorthAsking && (j.maxMB == 0 || j.top.bytes < int64(j.maxMB)*megabyte/16) {
		return
	}
	const runtimeBytes = 3 * megabyte // for the collector's own tables, and stacks
	h.share = j.limitMB()*megabyte/5*6 + runtimeBytes
	adjust(h.share, j.top.bytes)
}

func (h *heapLimit) lift() {
	if h.share > 0 {
		adjust(-h.share, 0)
	}
	*h = heapLimit{}
}

// adjust adds a share to the limit, for a job that already has some bytes.
func adjust(share, has int64) {
	process.Lock()
	defer process.Unlock()
	if !process.isOurs {
		return
	}
	if process.shares == 0 {
		classes := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
		metrics.Read(classes)
		inUse := int64(classes[0].Value.Uint64() - classes[1].Value.Uint64() - classes[2].Value.Uint64())
		process.usual, process.base = debug.SetMemoryLimit(-1), max(inUse/2, inUse-has)
	}
	process.shares += share
	if process.shares == 0 {
		debug.SetMemoryLimit(process.usual)
	} else {
		debug.SetMemoryLimit(min(process.usual, process.base+process.shares))
	}
}
