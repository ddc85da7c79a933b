package load

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A datePattern is how an ARFF attribute spells its dates, in the letters of Java's
// SimpleDateFormat. Package time has no way to quote, so it only sees the fields.
type datePattern struct {
	spelled  string
	fields   *regexp.Regexp // with a group for each
	layouts  []string       // of package time, for each field
	hasClock bool
}

// A javaField is a run of one letter: what it matches, and its layout.
type javaField struct{ matches, layout string }

const twoDigits, word, zone = `\d{1,2}`, `\pL+`, `Z|[-+][\d:]+`

// javaFields lacks yy, which does not give the century. Layouts are joined by a space, but that of SSS by a point.
var javaFields = map[string]javaField{
	"yyyy": {`\d{4}`, "2006"}, "y": {`\d{4}`, "2006"}, "MMMM": {word, "January"}, "MMM": {word, "Jan"},
	"MM": {twoDigits, "1"}, "M": {twoDigits, "1"}, "dd": {twoDigits, "2"}, "d": {twoDigits, "2"},
	"EEEE": {word, "Monday"}, "EEE": {word, "Mon"}, "E": {word, "Mon"},
	"HH": {twoDigits, "15"}, "H": {twoDigits, "15"}, "hh": {twoDigits, "3"}, "h": {twoDigits, "3"}, "a": {"[AP]M", "PM"},
	"mm": {twoDigits, "4"}, "m": {twoDigits, "4"}, "ss": {twoDigits, "5"}, "s": {twoDigits, "5"}, "SSS": {`\d{3}`, "000"},
	"Z": {zone, "Z0700"}, "X": {zone, "Z07"}, "XX": {zone, "Z0700"}, "XXX": {zone, "Z07:00"},
}

// javaPart is a quoted text, a run of one letter, or any other character.
var javaPart = pattern.Lazy(`'[^']*'|y+|M+|d+|E+|H+|h+|m+|s+|S+|X+|.`)

// newDatePattern is nil for a pattern that gives no whole year or no month, or has a letter that is not known here.
func newDatePattern(spelled string) *datePattern {
	p, expression := &datePattern{spelled: spelled}, ""
	for _, part := range javaPart().FindAllString(spelled, -1) {
		switch field, isField := javaFields[part]; {
		case isField:
			expression += "(" + field.matches + ")"
			p.layouts = append(p.layouts, field.layout)
			p.hasClock = p.hasClock || strings.ContainsAny(part, "Hhms")
		case part[0] == '\'' || strings.ToLower(part) == strings.ToUpper(part):
			expression += regexp.QuoteMeta(strings.Trim(part, "'"))
		default:
			return nil
		}
	}
	var err error
	if p.fields, err = regexp.Compile("^" + expression + "$"); err != nil || !slices.Contains(p.layouts, "2006") || !strings.Contains(spelled, "M") {
		return nil
	}
	return p
}

// read gives a date as ISO text, in UTC if it has a zone.
func (p *datePattern) read(text string) (value.Value, error) {
	if match := p.fields.FindStringSubmatch(text); match != nil {
		var layout, fields string
		for i, field := range match[1:] {
			joint := " "
			if p.layouts[i] == "000" {
				joint = "."
			}
			layout, fields = layout+joint+p.layouts[i], fields+joint+field
		}
		if t, err := time.Parse(layout, fields); err == nil {
			return isoText(t.UTC(), p.hasClock), nil
		}
	}
	if value.IsDate(value.Text(text)) { // ISO, whatever was declared
		return value.Text(text), nil
	}
	return value.Value{}, fmt.Errorf("the date %s does not fit its attribute's pattern, %s", suggest.Quote(text), suggest.Quote(p.spelled))
}
