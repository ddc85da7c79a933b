package work

import "context"

type progressKey struct{}

// WithProgress returns a context whose long work says what it is doing by
// calling phase, from any goroutine. Nothing but the display depends on it.
func WithProgress(ctx context.Context, phase func(description string)) context.Context {
	return context.WithValue(ctx, progressKey{}, phase)
}

// Quietly is for a step whose own progress would hide that of the whole.
func Quietly(ctx context.Context) context.Context { return WithProgress(ctx, func(string) {}) }

// Phase says what is being done now.
func Phase(ctx context.Context, description string) {
	if phase, ok := ctx.Value(progressKey{}).(func(string)); ok {
		phase(description)
	}
}
