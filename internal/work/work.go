// Package work runs jobs on several goroutines and lets no panic escape them.
package work

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls job for i from 0 to n−1 on at most threads goroutines, and stops
// at the first error or when ctx ends. Calls that run at the same time have
// different values of worker, all below threads.
func Each(ctx context.Context, threads, n int, job func(worker, i int) error) error {
	var next atomic.Int64
	run := func(ctx context.Context, worker int) (err error) {
		defer Recover(&err)
		for i := int(next.Add(1)) - 1; i < n && err == nil; i = int(next.Add(1)) - 1 {
			if err = ctx.Err(); err == nil {
				err = job(worker, i)
			}
		}
		return err
	}
	if min(threads, n) <= 1 {
		return run(ctx, 0)
	}
	group, ctx := errgroup.WithContext(ctx)
	for worker := range min(threads, n) {
		group.Go(func() error { return run(ctx, worker) })
	}
	return group.Wait()
}

// Recover, when deferred, turns a panic into an error.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error, please report it: %v", cause)
	}
}
