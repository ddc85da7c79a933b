package private

import "github.com/sqlite-dtree/sqlite-dtree/internal/table/value"

// An Example picks a value that a message may quote: a common one, without an address or a long number.
// It counts in constant memory, after Misra and Gries, so its counts are never too high.
type Example struct {
	counts map[string]*counted
}

type counted struct {
	value.Value
	rows int
}

// Add counts one row's value.
func (e *Example) Add(v value.Value) {
	const mostCounted, longest = 256, 200
	key := value.Shortened(v, longest).String()
	switch c := e.counts[key]; {
	case c != nil:
		c.rows++
	case e.counts == nil:
		e.counts = map[string]*counted{}
		fallthrough
	case len(e.counts) < mostCounted:
		e.counts[key] = &counted{value.Clone(value.Shortened(v, longest)), 1}
	default:
		for key, c := range e.counts {
			if c.rows--; c.rows == 0 {
				delete(e.counts, key)
			}
		}
	}
}

// Pick is the commonest value that may be quoted, or NULL. isHarmless, which may be nil, lets a rare one pass.
func (e *Example) Pick(isHarmless func(value.Value) bool) value.Value {
	var best counted
	for _, c := range e.counts {
		isBetter := c.rows > best.rows || c.rows == best.rows && value.Compare(c.Value, best.Value) < 0
		if isBetter && (c.rows >= LeastRows || isHarmless != nil && isHarmless(c.Value)) && !isOrHasContact(c.Value) {
			best = *c
		}
	}
	return best.Value
}

// SuchAs is the end of a sentence that gives an example, or "" for NULL.
func SuchAs(example value.Value) string {
	if value.IsNull(example) {
		return ""
	}
	return ", such as " + value.Describe(example)
}
