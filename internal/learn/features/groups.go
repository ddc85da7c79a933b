package features

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/cluster"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// findGroup takes a column for the option "group", if it names the people or the subjects that the rows are about.
func (t *Table) findGroup(ctx context.Context, read *ingest.Result) (err error) {
	group, why := read.People, "it names people"
	if group == nil {
		candidates := slices.Clone(read.Aside)
		for i, w := range t.plans {
			if !w.IsListed && !w.IsText {
				candidates = append(candidates, t.Features[i])
			}
		}
		why = "its rows share their label and are alike in other columns"
		if group, err = cluster.FindSubject(ctx, t.Columns, candidates); err != nil {
			return err
		}
	}
	if group == nil {
		t.doubtGroups(read.LikelyGroup)
		return nil
	}
	if i := slices.Index(t.Features, group); i >= 0 {
		t.Features, t.plans = slices.Delete(t.Features, i, i+1), slices.Delete(t.plans, i, i+1)
	}
	o := t.options
	o.Group, o.Categorical = group.Name, slices.DeleteFunc(slices.Clone(o.Categorical), func(name string) bool { return stream.Fold(name) == stream.Fold(group.Name) })
	t.Warnings = append(t.Warnings, fmt.Sprintf(`%s was taken for the "group", as %s. So no split tests it, and its rows are held out together; "group": false undoes that.`, suggest.Quote(group.Name), why))
	return t.holdOutBy(o.Scheme(&t.Label.Feature), cluster.Tags(t.Columns, &group.Values))
}

// doubtGroups is for a key whose rows differ in their label. Only the user knows whether new rows will bring new keys.
func (t *Table) doubtGroups(key string) {
	if name, _ := value.Marshal(key); key != "" { // a text always marshals
		t.Warnings = append(t.Warnings, fmt.Sprintf(
			`The rows seem to come in groups, as the values of %s repeat. If new rows will have new values of it, add the option "group": %s, or scores on held-out rows will flatter.`, suggest.Quote(key), name))
	}
}

// findCopies has copies held out together. A group or a time sees to that already.
func (t *Table) findCopies(ctx context.Context, facts *dataset.Facts) error {
	if t.options.NoGroup {
		return nil
	}
	copies, equalIn, err := cluster.FindCopies(ctx, t.Columns, facts.CountRows())
	if !copies.Exist() {
		return err
	}
	t.Copies, facts.Copies = copies, copies
	if t.Tags[dataset.Group] != nil {
		return nil
	}
	var scheme fold.Scheme = fold.ByCopies{Classes: len(t.Label.Categories), Run: copies.Run}
	if equalIn != t.Columns { // so the copies do not lie side by side
		scheme = fold.ByGroup{Classes: len(t.Label.Categories)}
	}
	return t.holdOutBy(scheme, cluster.Tags(equalIn, nil))
}

func (t *Table) holdOutBy(scheme fold.Scheme, tags *spill.Numbers) error {
	t.Folding, t.Tags[dataset.Group] = scheme, tags
	return t.Space.Memory.Reserve(tags.Bytes())
}

// groupByDay has whole days held out, if many rows share each. They also share its weather and its news, and
// a date's parts can single it out. Boosting would be rewarded for learning each day by heart, which helps on no new one.
func (t *Table) groupByDay() error {
	const fewDays, rowsPerDay = 50, 5
	dayOf := func(date float64) float64 {
		if math.IsNaN(date) {
			return math.MaxInt32
		}
		return math.Floor(date / value.Day)
	}
	for i, w := range t.plans {
		if w.dates.Parts == nil {
			continue
		}
		dates, days := t.Features[i].WallClock(), map[float64]bool{}
		for _, cells := range dates.All() {
			for _, date := range cells {
				days[dayOf(date)] = true
			}
		}
		if len(days) > fewDays && rowsPerDay*len(days) <= t.Len() && 10*t.Features[i].Nulls() <= t.Len() {
			return t.holdOutBy(fold.ByGroup{Classes: len(t.Label.Categories)}, dates.Map(dates.NewSibling(), dayOf))
		}
	}
	return nil
}
