package value

import (
	"bytes"
	"strconv"
	"time"
)

// Dates are encoded as whole milliseconds since 1970 in UTC, which is as fine
// as SQLite's date functions see.
const (
	Second = 1000
	Day    = 24 * 60 * 60 * Second
)

// A DateForm says how a date was spelled.
type DateForm uint8

const (
	WithTime      DateForm = 1 << iota
	WithOtherZone          // one that SQLite cannot read
	WithOffset             // from UTC
)

// ParseDate reads an ISO date, with an optional time and zone, or a time.Time
// as its String method writes it.
func ParseDate(text []byte) (millis float64, form DateForm, ok bool) {
	if !hasShape(text, "0000-00-00") {
		return 0, 0, false
	}
	year, month, date := digitsValue(text[:4]), time.Month(digitsValue(text[5:7])), digitsValue(text[8:10])
	midnight := time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
	if midnight.Month() != month || midnight.Day() != date {
		return 0, 0, false
	}
	if len(text) == 10 {
		return float64(midnight.UnixMilli()), 0, true
	}
	if text[10] != ' ' && text[10] != 'T' {
		return 0, 0, false
	}
	clock, rest, clockOK := parseClock(text[11:])
	offset, form, zoneOK := parseZone(rest)
	return float64(midnight.UnixMilli() + clock - offset), form | WithTime, clockOK && zoneOK
}

// parseClock reads HH:MM[:SS[.fraction]].
func parseClock(text []byte) (millis int64, rest []byte, ok bool) {
	if !hasShape(text, "00:00") {
		return 0, nil, false
	}
	hour, minute, seconds, rest := digitsValue(text[:2]), digitsValue(text[3:5]), 0, text[5:]
	if hasShape(rest, ":00") {
		seconds, rest = digitsValue(rest[1:3]), rest[3:]
		if hasShape(rest, ".0") {
			end := 1 + CountDigits(rest[1:])
			fraction, _ := strconv.ParseFloat(string(rest[:end]), 64)
			millis, rest = min(999, int64(fraction*Second+0.5)), rest[end:]
		}
	}
	return millis + int64((hour*60+minute)*60+seconds)*Second, rest, hour < 24 && minute < 60 && seconds < 60
}

// parseZone reads nothing, Z or ±HH:MM, as SQLite does; or ±HH, ±HHMM, or Go's " ±HHMM NAME".
func parseZone(text []byte) (millis int64, form DateForm, ok bool) {
	if len(text) == 0 || string(text) == "Z" {
		return 0, 0, true
	}
	zone, afterSpace := bytes.CutPrefix(text, []byte(" "))
	if len(zone) < 3 || zone[0] != '+' && zone[0] != '-' || !hasShape(zone[1:], "00") {
		return 0, 0, false
	}
	hours, minutes := digitsValue(zone[1:3]), 0
	switch rest := zone[3:]; {
	case len(rest) == 3 && hasShape(rest, ":00"):
		minutes = digitsValue(rest[1:])
	case len(rest) == 0:
		form = WithOtherZone
	case len(rest) == 2 && hasShape(rest, "00"), afterSpace && len(rest) > 3 && hasShape(rest, "00 "):
		minutes, form = digitsValue(rest[:2]), WithOtherZone
	default:
		return 0, 0, false
	}
	if millis = int64(hours*60+minutes) * 60 * Second; millis != 0 {
		form |= WithOffset
	}
	if zone[0] == '-' {
		millis = -millis
	}
	return millis, form, hours <= 14 && minutes < 60
}

// hasShape reports whether text starts like shape, where 0 is any digit.
func hasShape(text []byte, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i, want := range []byte(shape) {
		if isDigit := '0' <= text[i] && text[i] <= '9'; text[i] != want && !(want == '0' && isDigit) {
			return false
		}
	}
	return true
}

func digitsValue(digits []byte) int {
	n := 0
	for _, digit := range digits {
		n = n*10 + int(digit-'0')
	}
	return n
}

// FormatTimestamp spells an encoded date in full, in UTC.
func FormatTimestamp(millis float64) string {
	return time.UnixMilli(int64(millis)).UTC().Format("2006-01-02 15:04:05.999")
}

// IsDate reports whether v spells a date.
func IsDate(v Value) bool {
	_, _, ok := ParseDate(v.Bytes())
	return ok && v.kind == TextType
}

// WallClock is what the clock showed where a date was written: its milliseconds, were its zone UTC.
// The text must be one that ParseDate reads.
func WallClock(text []byte) (millis float64) {
	if len(text) > len("0000-00-00 ") {
		_, zone, _ := parseClock(text[11:])
		text = text[:len(text)-len(zone)]
	}
	millis, _, _ = ParseDate(text)
	return millis
}

// ParseTimeOfDay reads H:MM or HH:MM, which as a duration may pass 24 hours, with optional seconds, whose fraction it drops.
func ParseTimeOfDay(text []byte) (seconds int, ok bool) {
	if hasShape(text, "0:") {
		text = append([]byte{'0'}, text...)
	}
	if !hasShape(text, "00:") {
		return 0, false
	}
	millis, rest, ok := parseClock(append([]byte("00"), text[2:]...))
	return 3600*digitsValue(text[:2]) + int(millis/Second), ok && len(rest) == 0
}
