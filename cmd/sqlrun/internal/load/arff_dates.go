package load

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// A datePattern is how an ARFF attribute spells its dates, in the letters of Java's SimpleDateFormat.
type datePattern struct {
	spelled  string
	layout   string // of package time
	hasClock bool
}

// javaFields are the layouts of the letters. Java reads 3 for 03 too, unless digits follow at once.
var javaFields = map[string]string{
	"yyyy": "2006", "y": "2006", "yy": "06", "MMMM": "January", "MMM": "Jan", "MM": "1", "M": "1", "dd": "2", "d": "2", "DDD": "002",
	"EEEE": "Monday", "EEE": "Mon", "E": "Mon", "HH": "15", "H": "15", "hh": "3", "h": "3", "mm": "4", "m": "4", "ss": "5", "s": "5",
	"SSS": "000", "a": "PM", "Z": "Z0700", "X": "Z07", "XX": "Z0700", "XXX": "Z07:00",
}

// javaPart is a quoted text, a run of one letter, or any other character.
var javaPart = regexp.MustCompile(`'[^']*'|y+|M+|d+|D+|E+|H+|h+|m+|s+|S+|X+|.`)

func newDatePattern(spelled string) (*datePattern, error) {
	p, parts := &datePattern{spelled: spelled}, javaPart.FindAllString(spelled, -1)
	for i, part := range parts {
		layout, isField := javaFields[part]
		switch {
		case !isField && part[0] == '\'':
			layout = strings.Trim(part, "'")
		case !isField && strings.ToLower(part) != strings.ToUpper(part):
			return nil, fmt.Errorf("%s in the date pattern %s cannot be read; declare the attribute as string, or save its dates as yyyy-MM-dd", suggest.Quote(part), suggest.Quote(spelled))
		case !isField:
			layout = part
		case len(layout) == 1 && (i > 0 && javaFields[parts[i-1]] != "" || i+1 < len(parts) && javaFields[parts[i+1]] != ""):
			layout = "0" + layout
		}
		p.layout += layout
		p.hasClock = p.hasClock || isField && strings.ContainsAny(part, "Hhms")
	}
	return p, nil
}

// read gives a date as ISO text, in UTC if it has a zone.
func (p *datePattern) read(text string) (data.Value, error) {
	t, err := time.Parse(p.layout, text)
	if err != nil {
		return data.Value{}, fmt.Errorf("the date %s does not fit its attribute's pattern, %s", suggest.Quote(text), suggest.Quote(p.spelled))
	}
	if !strings.Contains(p.spelled, "y") {
		return data.Text(text), nil // a time of day, which is no date
	}
	return isoText(t.UTC(), p.hasClock), nil
}
