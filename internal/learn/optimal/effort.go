package optimal

import (
	"context"
	"time"
)

// usualSteps is about ten seconds of searching. A step is about the work of
// passing over one cell of the table.
const usualSteps = 2.5e9

// An effort measures a search, in steps or in seconds. Steps are the same on any
// machine, and so then is the tree.
type effort struct {
	ctx   context.Context
	start time.Time // zero unless a clock measures
	steps int64
	until float64
}

func newEffort(ctx context.Context, seconds float64) effort {
	if seconds > 0 {
		return effort{ctx: ctx, start: time.Now(), until: seconds}
	}
	return effort{ctx: ctx, until: usualSteps}
}

func (e *effort) spend(steps int) { e.steps += int64(steps) }

func (e *effort) spent() float64 {
	if e.start.IsZero() {
		return float64(e.steps)
	}
	return time.Since(e.start).Seconds()
}

func (e *effort) isOver() bool { return e.spent() >= e.until || e.ctx.Err() != nil }

// part is the point at which that share of the effort from now until an end is spent.
func (e *effort) part(end, share float64) float64 {
	now := e.spent()
	return now + float64(share*(end-now))
}

// shared is the effort for one of several tasks that may run at once. Each counts
// its own steps, so that it ends at the same point whatever the threads.
func (e effort) shared(tasks int) effort {
	if e.start.IsZero() {
		e.until = e.part(e.until, 1/float64(tasks))
	}
	return e
}
