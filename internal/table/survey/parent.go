package survey

import (
	"slices"
	"sort"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/related"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// These match a date's name as private.Words spells it.
var (
	eventName  = pattern.Lazy(`^(date|day|time|timestamp|datetime|日期)$`)
	startName  = pattern.Lazy(`\b(sign(ed)? ?up|creat|join|regist|enrol|start|open|since|hire|launch|found|first|acqui)|注册|创建`)
	movingName = pattern.Lazy(`\b(last|latest|updat|modif|recent|next|current|renew|expir)|最近|最后|更新`)
)

func (s *survey) addParent(t *table, link related.Link) {
	p, times := related.Parent{Link: link}, s.times(t)
	if s.Time == "" || t.override.NoTime {
		times = nil
	}
	if named := t.override.Time; named != "" && !slices.ContainsFunc(times, func(c *timeColumn) bool { return hasName([]string{named}, c.Name) }) {
		s.fail(`option "related": %s of %s cannot be set beside the option "time"; both must hold dates, or both numbers`, suggest.Quote(named), suggest.Quote(t.name))
	}
	for _, c := range s.usable(t, link.Key) {
		at := slices.IndexFunc(times, func(other *timeColumn) bool { return other.Name == c.Name })
		switch {
		case hasName(s.Exclude, c.Name) || hasName([]string{s.Label}, c.Name) || s.showing(t, []string{c.Name}) != nil:
		case at < 0 && c.Kind == schema.Date && s.Time != "" && !t.override.NoTime:
			s.warn("%s is left out, as its dates cannot be set beside the numbers in %s.", suggest.Quote(t.name+"."+c.Name), suggest.Quote(s.Time))
		case at < 0:
			p.Columns = append(p.Columns, c.Name)
		default:
			s.addDate(t, &p, times[at])
		}
	}
	if p.Columns != nil || p.Dates != nil {
		s.plan.Parents = append(s.plan.Parents, p)
	}
}

// addDate makes an age of a date, which is NULL until that date. Such a NULL would give the future away if the date
// is one that moves, as that of the latest login does: it would say that the customer came back.
func (s *survey) addDate(t *table, p *related.Parent, date *timeColumn) {
	const fewLater = 0.02
	name, isNamed := private.Words(date.Name), hasName([]string{t.override.Time}, date.Name)
	isMoving := movingName().MatchString(name)
	isStart := isNamed || !isMoving && (eventName().MatchString(name) || startName().MatchString(name))
	later := len(date.values) - sort.SearchFloat64s(date.values, s.asOfs[len(s.asOfs)/2])
	mayMove := isMoving || isNearlyAll(date.filled) && !birthName().MatchString(name)
	if !isStart && mayMove && float64(later) > fewLater*float64(len(date.values)) {
		s.warn("%s is left out, as many of its dates are later than %s, and so it may tell of the future.", suggest.Quote(t.name+"."+date.Name), suggest.Quote(s.Time))
		return
	}
	if isNamed || isStart && isNearlyAll(date.filled) && p.Start == nil && t.override.Time == "" {
		p.Start, p.IsEvent = &date.Column, isNamed || eventName().MatchString(name)
	}
	p.Dates = append(p.Dates, date.Column)
}
