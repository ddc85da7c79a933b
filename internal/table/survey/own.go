package survey

import (
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// isOwn reports whether a table, which is reached by some of its columns, holds the source's own rows. Their labels may not have been known yet.
func (s *survey) isOwn(t *table, key *sourceKey, columns []string) bool {
	label, isParent := s.originOf(s.Label), slices.ContainsFunc(key.parents, target{t, columns}.is)
	if t.is(label.Table) || !isParent && t.is(s.originOf(s.Time).Table) {
		return true
	} else if label.Table != "" || !t.is(s.originOf(key.columns[0]).Table) || s.Tables != nil {
		return false
	}
	s.warn(`%s is left out, as the source is drawn from it, and its label may be too. If that table is safe, list it and the others in "related".`, suggest.Quote(t.name))
	return true
}

// hasLabels reports whether a child has rows like the source's: the label under its own name, or under any for the same keys and times.
func (s *survey) hasLabels(t *table, key *sourceKey, columns []string) bool {
	const tried = 40
	if s.Time != "" && !t.has(s.Time) {
		return false
	} else if t.has(s.Label) {
		return true
	} else if s.Time == "" || len(columns) > 1 {
		return false
	}
	rows, at := s.sample(s.source), s.source.columns.Index
	var pairs []string
	var distinct value.Dictionary
	labels := map[string]value.Value{}
	for i := 0; i < len(rows); i += 1 + len(rows)/tried {
		pairs = append(pairs, "("+literal(rows[i][at(key.columns[0])])+", "+literal(rows[i][at(s.Time)])+")")
		labels[pairs[len(pairs)-1]] = rows[i][at(s.Label)]
		distinct.Code(rows[i][at(s.Label)])
	}
	found := s.query("SELECT * FROM %s WHERE (%s, %s) IN (VALUES %s) LIMIT %d", t.from, sqltext.Quoted(columns[0]), sqltext.Quoted(s.Time), strings.Join(pairs, ", "), 2*tried)
	return distinct.Len() > 1 && len(found) >= len(labels) && slices.ContainsFunc(ints.UpTo(len(t.columns.All())), func(column int) bool {
		return !slices.ContainsFunc(found, func(row []value.Value) bool {
			return value.Compare(row[column], labels["("+literal(row[t.columns.Index(columns[0])])+", "+literal(row[t.columns.Index(s.Time)])+")"]) != 0
		})
	})
}

func (s *survey) originOf(column string) Origin {
	if i := s.source.columns.Index(column); i >= 0 {
		return s.Origins[i]
	}
	return Origin{}
}
