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
	if min(threads, n) <= 1 {
		return inTurn(ctx, n, job)
	}
	var next atomic.Int64
	group, shared := errgroup.WithContext(ctx)
	for worker := range min(threads, n) {
		group.Go(func() (err error) {
			defer Recover(&err)
			for i := int(next.Add(1)) - 1; i < n && err == nil; i = int(next.Add(1)) - 1 {
				if err = shared.Err(); err == nil {
					err = job(worker, i)
				}
			}
			return err
		})
	}
	return group.Wait()
}

func inTurn(ctx context.Context, n int, job func(worker, i int) error) (err error) {
	defer Recover(&err)
	for i := 0; i < n && err == nil; i++ {
		if err = ctx.Err(); err == nil {
			err = job(0, i)
		}
	}
	return err
}

// Recover, when deferred, turns a panic into an error.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case aborted:
		*err = cause.error
	default:
		*err = fmt.Errorf("internal error, please report it: %v", cause)
	}
}

type aborted struct{ error }

// Abort ends the job that [Supervise] or [Each] is running, if err is not nil. It
// is for a failing disk under loops that otherwise cannot fail.
func Abort(err error) {
	if err != nil {
		panic(aborted{err})
	}
}
