package survey

import (
	"cmp"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/related"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func (s *survey) addChild(t *table, link related.Link) {
	if len(s.sample(t)) == 0 {
		return
	}
	c := related.Child{Link: link, Dating: s.dating(t, link.Key)}
	unread := s.unreadTimeOfChild(t, link.Key, c.Dating)
	if s.Time == "" && (c.Dating != nil || unread != "") {
		s.fail(`the rows of %s have times, so later ones could give the label away. Say as of when each row is predicted: add a column such as '2024-06-01' AS as_of to the source, `+
			`and the option "time": "as_of". If all of them are safe, give {"related": {%q: {"time": false}}}`, suggest.Quote(t.name), t.name)
	} else if unread != "" {
		s.warn(`%s is left out, as %s seems to date its rows, and cannot be set beside %s. Write both as dates such as 2024-05-31, or give {"related": {%q: {"time": ...}}} its column of times, or false.`,
			suggest.Quote(t.name), suggest.Quote(unread), suggest.Quote(s.Time), t.name)
		return
	}
	times := s.times(t)
	later := slices.DeleteFunc(slices.Clone(times), func(other *timeColumn) bool {
		return c.Dating == nil || slices.ContainsFunc(c.Dating.Columns, func(own related.Column) bool { return own.Name == other.Name }) || birthName().MatchString(private.Words(other.Name))
	})
	c.Doubt = s.doubt(c.Dating, times, later)
	for _, column := range s.usable(t, link.Key) {
		if slices.ContainsFunc(times, func(other *timeColumn) bool { return other.Name == column.Name }) {
			continue
		} else if at := slices.IndexFunc(later, func(date *timeColumn) bool { return s.comesWith(t, column.Name, date.Name) }); at >= 0 {
			s.warn("%s is left out, as it changes with %s, which may be later than its row.", suggest.Quote(t.name+"."+column.Name), suggest.Quote(later[at].Name))
		} else if column.TakesNumbers() {
			c.Measures = append(c.Measures, related.Measure{Column: related.Column{Name: column.Name, Missing: column.Missing}})
		} else if column.Kind == schema.Categorical && !column.NamesPeople() {
			c.Measures = append(c.Measures, shares(column)...)
		}
	}
	s.plan.Children = append(s.plan.Children, c)
}

// doubt is given a child's columns of times, and those of them that do not date it.
func (s *survey) doubt(d *related.Dating, times, later []*timeColumn) related.Doubt {
	switch {
	case d == nil:
		return related.NoDoubt
	case len(later) > 0:
		return related.OfMeasures
	case slices.ContainsFunc(times, func(c *timeColumn) bool { return revisedName().MatchString(private.Words(c.Name)) }):
		return related.OfAll
	}
	// A parent whose dates all lie before the source's, as a product's launch may, hides no row.
	hides := func(via related.Via) bool {
		return via.Via != nil || slices.ContainsFunc(s.times(s.find(via.Table)), func(c *timeColumn) bool { return slices.Max(c.values) >= s.asOfs[0] })
	}
	if d.Columns == nil && s.asOfs != nil && !slices.ContainsFunc(d.Via, hides) {
		return related.OfAll
	}
	return related.NoDoubt
}

// comesWith reports whether a column shows which rows have some date, as a refund shows a cancellation:
// the rows without the date have a few values, and those with it have others.
func (s *survey) comesWith(t *table, column, date string) bool {
	const fewValues = 20
	var usual value.Dictionary
	var dated []value.Value
	for _, row := range s.sample(t) {
		if cell, when := row[t.columns.Index(column)], row[t.columns.Index(date)]; value.IsNull(when) || value.IsBlank(when) {
			usual.Code(cell)
		} else {
			dated = append(dated, cell)
		}
	}
	isUsual := func(v value.Value) bool {
		_, found := usual.Find(v)
		return found
	}
	return 0 < usual.Len() && usual.Len() <= fewValues && value.ShareThat(dated, sampleRows, isUsual) < 0.2
}

// shares returns a measure for each common category. Of two it takes one, which implies the other. A rare one might be somebody's own.
func shares(column *dataset.Column) (measures []related.Measure) {
	const most, fewestRows, rarest = 5, 5, 20
	counts, known := column.Counts(), column.Values.Len()-column.Nulls()
	order := ints.UpTo(len(counts))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	if len(order) <= 2 {
		order = order[min(1, len(order)):]
	}
	for _, code := range order[:min(most, len(order))] {
		category := column.Categories[code]
		isTaken := slices.ContainsFunc(measures, func(m related.Measure) bool {
			return stream.Fold(m.Category.String()) == stream.Fold(category.String())
		})
		if !isTaken && counts[code] >= max(fewestRows, known/rarest) && category.Type() != value.BlobType && !private.HasContact(category) {
			measures = append(measures, related.Measure{Column: related.Column{Name: column.Name, Kind: schema.Categorical}, Category: &category})
		}
	}
	return measures
}
