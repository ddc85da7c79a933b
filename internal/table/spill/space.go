// Package spill keeps columns and tables in memory or, where they do not fit, in
// temporary files. Its users read both by blocks, and need not know which they have.
//
// Reading and writing return no errors. A full disk, a spent budget or an ended context
// aborts the whole job, through [work.Abort].
package spill

import (
	"os"
	"sync"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
)

// A Space is where a job, or a part of one, works: its threads, its memory and its
// temporary files. It is safe for concurrent use.
type Space struct {
	budget.Limits
	Crew       work.Crew // for the one goroutine that leads the space's work
	blockBytes int       // about how much of a table on file is read at a time; 0 keeps tables in memory

	lock     sync.Mutex
	parent   *Space
	subs     map[*Space]bool
	cleanUps []func()
	isClosed bool
}

// NewSpace starts a job, whose tables are in memory. The caller must close it.
func NewSpace(limits budget.Limits) *Space { return &Space{Limits: limits} }

// Sub is a space for a part of the work, with that many threads. Closing it frees what that part used.
func (s *Space) Sub(threads int) *Space {
	sub := &Space{Limits: budget.Limits{Threads: threads, Memory: s.Memory.Sub()}, blockBytes: s.blockBytes, parent: s}
	s.ifOpen(func() {
		if s.subs == nil {
			s.subs = map[*Space]bool{}
		}
		s.subs[sub] = true
	})
	return sub
}

// UseFiles puts the space's later tables on file, and those of its later Subs.
func (s *Space) UseFiles() {
	const blocksInBudget = 128
	const mostBytes = 1 << 20 // larger blocks leave the processor's cache
	s.blockBytes = int(s.Memory.Part(blocksInBudget, mostBytes))
}

// ReserveBlocks reserves the memory for reading that many blocks at once. Tables in memory need none.
func (s *Space) ReserveBlocks(blocks int) error {
	return s.Memory.Reserve(int64(blocks) * int64(s.blockBytes))
}

// Defer has a function called when the space is closed.
func (s *Space) Defer(cleanUp func()) {
	s.ifOpen(func() { s.cleanUps = append(s.cleanUps, cleanUp) })
}

func (s *Space) ifOpen(change func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.isClosed { // the job was interrupted, and this part has yet to notice
		check(os.ErrClosed)
	}
	change()
}

// Close removes the files and gives back the memory, its Subs' too. Work that still uses the files fails.
func (s *Space) Close() {
	s.lock.Lock()
	subs, cleanUps := s.subs, s.cleanUps
	s.subs, s.cleanUps, s.isClosed = nil, nil, true
	s.lock.Unlock()
	for sub := range subs {
		sub.Close()
	}
	for _, cleanUp := range cleanUps {
		cleanUp()
	}
	s.Memory.Close()
	if s.parent != nil {
		s.parent.lock.Lock()
		defer s.parent.lock.Unlock()
		delete(s.parent.subs, s)
	}
}
