package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/related"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Related is a SELECT of a source's rows with some of a plan's features, each as a subquery. from must call the source "source".
func Related(plan *related.Plan, features []related.Feature, from string) string {
	results := []string{"SELECT source.*"}
	for _, f := range features {
		w := relatedWriter{plan, f}
		result, conditions := w.ofParent, []string{joined("related", "source", *f.Link())}
		if f.Child != nil {
			result = w.ofChild
		}
		expression, more := result()
		results = append(results, fmt.Sprintf("(SELECT %s FROM %s AS related\n    WHERE %s) AS %s",
			expression, sqltext.Name(f.Link().Table), strings.Join(append(conditions, more...), " AND "), sqltext.Quoted(f.Name)))
	}
	return strings.Join(results, ",\n  ") + "\nFROM " + from
}

type relatedWriter struct {
	plan *related.Plan
	related.Feature
}

func joined(table, other string, link related.Link) string {
	var equal []string
	for i, key := range link.Key {
		format := "%s.%s = %s.%s"
		if link.Match == related.AsMixed {
			format = "%s.%s = CAST(%s.%s AS NUMERIC)" // whose affinity makes a number of the other side too
		}
		equal = append(equal, fmt.Sprintf(format, table, sqltext.Name(key), other, sqltext.Name(link.From[i])))
	}
	return strings.Join(equal, " AND ")
}

// read spells a table's column as a number, or as a Julian day.
func read(table string, c related.Column) string {
	const standIn = "tree_column"
	f := c.Feature()
	f.Name = standIn
	sql := exactSQLite{}.operand(f, nil)
	if c.Kind == schema.Date && !c.Notation.IsNumber() {
		sql = plainJulianDay(f)
	}
	return strings.ReplaceAll(sql, standIn, table+"."+sqltext.Name(c.Name))
}

func (w relatedWriter) cutoff(grain related.Grain) string {
	asOf := read("source", *w.plan.AsOf)
	if grain == related.Exact {
		return asOf
	}
	if w.plan.AsOf.Notation == schema.Plain && w.plan.AsOf.Traits == 0 && w.plan.AsOf.Missing == nil {
		asOf = "source." + sqltext.Name(w.plan.AsOf.Name)
	}
	return "julianday(" + asOf + map[related.Grain]string{related.Days: ", 'start of day')", related.Months: ", 'start of month')"}[grain]
}

func (w relatedWriter) ofParent() (result string, conditions []string) {
	p := w.Parent
	if p.Start != nil && p.IsEvent {
		conditions = append(conditions, "("+read("related", *p.Start)+" >= "+w.cutoff(p.Start.Grain)+") IS NOT 1")
	} else if p.Start != nil {
		conditions = append(conditions, "("+read("related", *p.Start)+" > "+w.cutoff(related.Exact)+") IS NOT 1")
	}
	if w.Kind == related.Copy {
		return "related." + sqltext.Name(p.Columns[w.Index]), conditions
	}
	date, cutoff := read("related", p.Dates[w.Index]), w.cutoff(p.Dates[w.Index].Grain)
	return cutoff + " - " + date, append(conditions, date+" < "+cutoff)
}

func (w relatedWriter) ofChild() (result string, conditions []string) {
	var time, cutoff string
	if d := w.Child.Dating; d != nil {
		time, cutoff = timeOf("related", d), w.cutoff(d.Grain())
		if conditions = append(conditions, time+" < "+cutoff); w.Window > 0 {
			conditions = append(conditions, time+" >= "+cutoff+" - "+value.FormatNumber(w.Window))
		}
	}
	switch w.Kind {
	case related.Count:
		return "count(*)", conditions
	case related.SinceFirst:
		return cutoff + " - min(" + time + ")", conditions
	case related.SinceLast:
		return cutoff + " - max(" + time + ")", conditions
	}
	m := w.Child.Measures[w.Index]
	if m.Kind == schema.Categorical && m.Category != nil {
		return "avg(related." + sqltext.Name(m.Name) + " = " + Literal(*m.Category) + " COLLATE BINARY)", conditions
	}
	return "avg(" + read("related", m.Column) + ")", conditions
}

func timeOf(table string, d *related.Dating) string {
	var times []string
	for _, c := range d.Columns {
		times = append(times, read(table, c))
	}
	for _, via := range d.Via {
		parent := table + "_parent"
		times = append(times, fmt.Sprintf("(SELECT %s FROM %s AS %s WHERE %s)", timeOf(parent, &via.Dating), sqltext.Name(via.Table), parent, joined(parent, table, via.Link)))
	}
	if times = slices.Compact(times); len(times) == 1 {
		return times[0]
	}
	return "max(" + strings.Join(times, ", ") + ")"
}
