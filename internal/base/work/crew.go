package work

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A Crew is [Each] for jobs of a few microseconds, which is less than it takes to wake a
// thread. Its helpers therefore stay awake for a moment after each call, and then end. The caller
// works too, and waits for no helper that has not begun a job, so a busy machine delays it little.
//
// The zero Crew is ready. One goroutine may call it at a time.
type Crew struct {
	latest  atomic.Pointer[shift]
	isAwake []*atomic.Bool // of each helper
}

// A shift is one call of Each.
type shift struct {
	ctx        context.Context
	threads, n int
	job        func(worker, i int) error

	begun, ended atomic.Int64
	unended      sync.WaitGroup
	failure      atomic.Pointer[error]
}

// patience is how long a thread spins before it gives up its processor.
const patience = 200 * time.Microsecond

// Each is as the function [Each].
func (c *Crew) Each(ctx context.Context, threads, n int, job func(worker, i int) error) error {
	threads = min(threads, n)
	if threads <= 1 {
		return inTurn(ctx, n, job)
	}
	s := &shift{ctx: ctx, threads: threads, n: n, job: job}
	s.unended.Add(n)
	c.latest.Store(s)
	for worker := 1; worker < threads; worker++ {
		if worker > len(c.isAwake) {
			c.isAwake = append(c.isAwake, new(atomic.Bool))
		}
		if isAwake := c.isAwake[worker-1]; !isAwake.Load() {
			isAwake.Store(true)
			go c.help(worker, isAwake)
		}
	}
	s.work(0)
	if !spinUntil(func() bool { return s.ended.Load() == int64(n) }) {
		s.unended.Wait()
	}
	s.job = nil // so that what it refers to can be freed
	if failure := s.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (c *Crew) help(worker int, isAwake *atomic.Bool) {
	defer isAwake.Store(false)
	var last *shift
	for spinUntil(func() bool { return c.latest.Load() != last }) {
		if last = c.latest.Load(); worker < last.threads {
			last.work(worker)
		}
	}
}

// work takes jobs until none is left. After a failure it only counts them off.
func (s *shift) work(worker int) {
	for i := int(s.begun.Add(1)) - 1; i < s.n; i = int(s.begun.Add(1)) - 1 {
		if s.failure.Load() == nil {
			if err := inTurn(s.ctx, 1, func(int, int) error { return s.job(worker, i) }); err != nil {
				s.failure.CompareAndSwap(nil, new(err))
			}
		}
		s.ended.Add(1)
		s.unended.Done()
	}
}

// spinUntil reports whether that came true before its patience ran out. It lets other goroutines run meanwhile.
func spinUntil(isSo func() bool) bool {
	const asksBetweenYields = 1 << 13
	for start := time.Now(); time.Since(start) < patience; runtime.Gosched() {
		for range asksBetweenYields {
			if isSo() {
				return true
			}
		}
	}
	return false
}
