package load

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// twelveHours matches a time of day such as 6:03 PM, or 6:03:15 p.m.
var twelveHours = pattern.Lazy(`(?i)^(0?[1-9]|1[0-2])((?::[0-5]\d){1,2})[ \x{a0}\x{202f}]?([ap])\.?m\.?$`)

// inTwentyFourHours rewrites such a time as 18:03, which sorts rightly and which training reads as a time.
func inTwentyFourHours(text []byte) value.Value {
	parts := twelveHours().FindSubmatch(text)
	if parts == nil {
		return value.TextBytes(text)
	}
	hour, _ := strconv.Atoi(string(parts[1])) // which has matched as digits
	return value.TextBytes(fmt.Appendf(nil, "%02d%s", hourOfDay(hour, string(parts[3])), parts[2]))
}

// hourOfDay counts an hour from midnight, given the A of its AM or the P of its PM.
func hourOfDay(hour int, half string) int {
	if strings.EqualFold(half, "p") {
		return hour%12 + 12
	}
	return hour % 12
}

// seeClock counts the times with AM or PM, until the column plainly has other things.
func (c *column) seeClock(text []byte) {
	if c.cells-c.wordsForNull-c.clocks <= 100+c.clocks && twelveHours().Match(text) {
		c.clocks++
	}
}

// areClocks allows for a few other texts, which stay as they are.
func (c *column) areClocks() bool { return 2*c.clocks > c.cells-c.wordsForNull }
