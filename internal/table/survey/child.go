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
	for _, column := range s.usable(t, link.Key) {
		if c.Dating != nil && slices.ContainsFunc(c.Dating.Columns, func(time related.Column) bool { return time.Name == column.Name }) {
			continue
		} else if column.TakesNumbers() {
			c.Measures = append(c.Measures, related.Measure{Column: related.Column{Name: column.Name, Missing: column.Missing}})
		} else if column.Kind == schema.Categorical && !column.NamesPeople() {
			c.Measures = append(c.Measures, shares(column)...)
		}
	}
	s.plan.Children = append(s.plan.Children, c)
}

// shares returns a measure for each common category. One of two says all, and a rare one might be somebody's own.
func shares(column *dataset.Column) (measures []related.Measure) {
	const most, fewestRows, rarest = 5, 5, 20
	counts, known := make([]int, len(column.Categories)), 0
	for _, codes := range column.Values.All() {
		for _, code := range codes {
			if code >= 0 {
				counts[int(code)]++
				known++
			}
		}
	}
	order := ints.UpTo(len(counts))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	if len(order) <= 2 {
		order = order[min(1, len(order)):]
	}
	for _, code := range order[:min(most, len(order))] {
		category := column.Categories[code]
		if counts[code] >= max(fewestRows, known/rarest) && category.Type() != value.BlobType && !private.HasContact(category) {
			measures = append(measures, related.Measure{Column: related.Column{Name: column.Name, Kind: schema.Categorical}, Category: &category})
		}
	}
	return measures
}
