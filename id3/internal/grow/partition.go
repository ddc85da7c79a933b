package grow

import "github.com/sqlite-dtree/sqlite-dtree/id3/internal/split"

// goesRight marks a place in the second of two branches, so that partitioning
// a list needs one look-up for each row and no jump.
const goesRight = 1 << 31

// partitionRows moves a node's rows into its branches' spans, in their old
// order, and notes each row's new place.
func (d *divider) partitionRows(w *worker, o *open, branches []*open) {
	rows, place := d.rows[o.start:o.end], d.place[o.start:o.end]
	w.rows = append(w.rows[:0], rows...)
	filled := make([]uint32, len(branches))
	for i, branch := range d.branch[o.start:o.end] {
		d.rows[branches[branch].start+int(filled[branch])] = w.rows[i]
		if place[i] = filled[branch]; len(branches) == 2 {
			place[i] |= branch * goesRight
		}
		filled[branch]++
	}
}

// partitionList moves a list's entries after their rows. It keeps their order,
// so each branch's part is sorted.
func (d *divider) partitionList(w *worker, o *open, branches []*open, entries []split.Entry) {
	w.entries = resize(w.entries, len(entries))
	place := d.place[o.start:o.end]
	if len(branches) == 2 {
		partitionInTwo(entries, w.entries, place)
		return
	}
	w.rows = resize(w.rows, len(branches))
	next, branch := w.rows, d.branch[o.start:o.end]
	for i, b := range branches {
		next[i] = int32(b.start - o.start)
	}
	for _, e := range entries {
		to := &next[branch[e.Row]]
		w.entries[*to] = split.Entry{Row: place[e.Row], Rank: e.Rank}
		*to++
	}
	copy(entries, w.entries)
}

// partitionInTwo writes each entry to both sides, and advances only the one it
// belongs to: a jump that the processor cannot foresee would cost more.
func partitionInTwo(entries, spare []split.Entry, place []uint32) {
	right := 0
	spare = spare[:len(entries)]
	for i, e := range entries {
		to := place[e.Row]
		e.Row = to &^ goesRight
		entries[i-right], spare[right] = e, e
		right += int(to / goesRight)
	}
	copy(entries[len(entries)-right:], spare)
}
