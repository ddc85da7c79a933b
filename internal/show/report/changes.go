package report

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
)

// changes is how the judged rows differ from the training rows.
type changes struct {
	Notes   []changeNote
	Steady  int  // the columns without a note
	IsAmiss bool // some note is more than that time has passed
}

type changeNote struct{ Column, Note string }

// changesSection is nil unless the columns were compared.
func (j *judgement) changesSection() *changes {
	if len(j.changes) == 0 {
		return nil
	}
	c := &changes{}
	for _, change := range j.changes {
		note := change.Note("blank")
		if note == "" {
			c.Steady++
			continue
		}
		c.Notes = append(c.Notes, changeNote{sqltext.Visible(change.Feature), sqltext.Visible(note)})
		c.IsAmiss = c.IsAmiss || !change.IsExpected
	}
	return c
}
