package work

import "context"

// A Watcher hears how long work is going. Any goroutine may call it.
type Watcher interface {
	Phase(description string)
	Warn(sentence string)
}

type watcherKey struct{}

// Watch returns a context whose work reports to w, which may be nil.
func Watch(ctx context.Context, w Watcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, w)
}

// Phase tells the context's watcher, if any, what is being done now.
func Phase(ctx context.Context, description string) {
	if w, ok := ctx.Value(watcherKey{}).(Watcher); ok {
		w.Phase(description)
	}
}

// Warn passes sentences to the context's watcher, if any.
func Warn(ctx context.Context, sentences []string) {
	if w, ok := ctx.Value(watcherKey{}).(Watcher); ok {
		for _, sentence := range sentences {
			w.Warn(sentence)
		}
	}
}
