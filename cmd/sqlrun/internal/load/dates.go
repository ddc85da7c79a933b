package load

import (
	"slices"
	"strings"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

const isoLayout = "2006-1-2"

// dateLayouts are the spellings of a date, as package time writes them.
var dateLayouts = []string{
	isoLayout, "2006/1/2", "2006.1.2", "2006年1月2日",
	"2/1/2006", "1/2/2006", "2.1.2006", "1.2.2006", "2-1-2006", "1-2-2006", "2. 1. 2006",
	"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006",
	"Monday, January 2, 2006", "Mon, 2 Jan 2006",
	"2/1/06", "1/2/06", "2-Jan-06",
}

var clockLayouts = []string{"", " 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM", "T15:04:05", ", 15:04:05", ", 3:04:05 PM"}

func parseDate(text, layout string) (t time.Time, hasClock, ok bool) {
	for _, clock := range clockLayouts {
		if (clock == "") == strings.Contains(text, ":") {
			continue
		}
		if t, err := time.Parse(layout+clock, text); err == nil {
			return t, clock != "", true
		}
	}
	return t, false, false
}

// A dateReading is the spellings that all of a column's cells fit.
type dateReading struct {
	failed  bool
	notISO  bool
	layouts []string
	example string

	otherSpelling string // a date that fits none of the layouts of those above it
}

func (r *dateReading) see(text []byte) {
	if r.failed {
		return
	}
	isFirst := r.example == ""
	if isFirst {
		r.example, r.layouts = string(text[:min(len(text), 80)]), slices.Clone(dateLayouts)
	}
	if value.IsDate(value.TextBytes(text)) {
		r.layouts = slices.DeleteFunc(r.layouts, func(layout string) bool { return layout != isoLayout })
	} else {
		r.layouts, r.notISO = keepFitting(r.layouts, text), true
	}
	r.failed = len(r.layouts) == 0
	if r.failed && !isFirst && len(keepFitting(slices.Clone(dateLayouts), text)) > 0 {
		r.otherSpelling = string(text)
	}
}

func keepFitting(layouts []string, text []byte) []string {
	return slices.DeleteFunc(layouts, func(layout string) bool {
		_, _, ok := parseDate(string(text), layout)
		return !ok
	})
}

// decide returns the conversion to ISO text, or nil if that would be a guess.
func (r *dateReading) decide(column string, said *notes) func([]byte) value.Value {
	// "May" is a month in both its short and its long spelling.
	spelledOut := strings.Contains(r.layouts[0], "Jan")
	switch layout := r.layouts[0]; {
	case !r.notISO:
		return value.TextBytes
	case len(r.layouts) > 1 && !spelledOut:
		said.add("Column %s is left as text: in dates such as %q, the day cannot be told from the month. Save them as 2024-05-31.", column, r.example)
	case !strings.Contains(layout, "2006"):
		said.add("Column %s is left as text: dates such as %q do not give the century. Save them as 2024-05-31.", column, r.example)
	default:
		return func(text []byte) value.Value {
			if t, hasClock, ok := parseDate(string(text), layout); ok {
				return isoText(t, hasClock)
			}
			return value.TextBytes(text) // ISO already, with a zone
		}
	}
	return nil
}

func isoText(t time.Time, hasClock bool) value.Value {
	if hasClock {
		return value.Text(t.Format("2006-01-02 15:04:05.999999999"))
	}
	return value.Text(t.Format(time.DateOnly))
}
