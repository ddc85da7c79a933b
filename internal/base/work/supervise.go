package work

import (
	"context"
	"time"
)

type pollKey struct{}

// WithPoll returns a context in which Supervise asks poll whether to stop. A
// host such as SQLite may only be asked from the goroutine that it called.
func WithPoll(ctx context.Context, poll func() error) context.Context {
	return context.WithValue(ctx, pollKey{}, poll)
}

// WithoutPoll returns a context in which Supervise runs a job on the caller's goroutine.
func WithoutPoll(ctx context.Context) context.Context { return context.WithValue(ctx, pollKey{}, nil) }

// Supervise runs a long job that does not call the host. If the context has a
// poll, the job runs aside while this goroutine polls. An error cancels the job
// and is returned at once: a step that cannot stop, such as a sort, ends unseen.
func Supervise[T any](ctx context.Context, job func(context.Context) (T, error)) (none T, err error) {
	poll, polls := ctx.Value(pollKey{}).(func() error)
	if !polls {
		defer Recover(&err)
		return job(ctx)
	}
	ctx, cancel := context.WithCancel(WithoutPoll(ctx))
	defer cancel()
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer Recover(&err)
		result, err = job(ctx)
	}()
	failure, err := await(poll, done)
	if err != nil {
		return none, err
	}
	return result, failure
}

// Await receives from a channel, and polls meanwhile as Supervise does.
func Await[T any](ctx context.Context, from <-chan T) (none T, err error) {
	poll, polls := ctx.Value(pollKey{}).(func() error)
	if !polls {
		poll = ctx.Err
	}
	if err := poll(); err != nil {
		return none, err
	}
	return await(poll, from)
}

func await[T any](poll func() error, from <-chan T) (none T, err error) {
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case item := <-from:
			return item, nil
		case <-ticker.C:
			if err := poll(); err != nil {
				return none, err
			}
		}
	}
}

// Do is Supervise for a job without a result.
func Do(ctx context.Context, job func(context.Context) error) error {
	_, err := Supervise(ctx, func(ctx context.Context) (struct{}, error) { return struct{}{}, job(ctx) })
	return err
}
