package host

import "slices"

// CountedRows have a key that only counts them. Joined with anything but another such count, it would
// mismatch rows in silence. SQLite does not say what a join's other side is, so the cursors look for each other.
type CountedRows struct {
	Rows
	Warn    func() // if the key is ever read
	Refusal error  // of such a join
}

// KeyedCursors are the open ones of table functions that have a key.
type KeyedCursors struct{ open []*Cursor }

// A keying is what a cursor knows of its key.
type keying struct {
	hasStarted bool
	counted    *CountedRows // nil unless the key only counts
	isOuter    bool         // it is joined with something that comes later
}

// checkJoin is called once a cursor has rows. isInner says that it is being searched for the keys of earlier rows.
func (k *KeyedCursors) checkJoin(c *Cursor, isInner bool) error {
	if c.counted == nil { // so this cursor is no partner for an outer one that counts
		for _, other := range k.open {
			if other.counted != nil && other.isOuter && !k.mayHavePartner(other) {
				return other.counted.Refusal
			}
		}
		return nil
	}
	if (c.isOuter || isInner) && !k.mayHavePartner(c) {
		return c.counted.Refusal
	}
	return nil
}

// mayHavePartner reports whether another cursor counts its rows, or has yet to show whether it does.
func (k *KeyedCursors) mayHavePartner(c *Cursor) bool {
	return slices.ContainsFunc(k.open, func(other *Cursor) bool {
		return other != c && other.function.Table.Key == c.function.Table.Key && (other.counted != nil || !other.hasStarted)
	})
}

func (k *KeyedCursors) remove(c *Cursor) {
	k.open = slices.DeleteFunc(k.open, func(other *Cursor) bool { return other == c })
}
