package load

import (
	"bytes"
	"fmt"
	"strconv"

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
	if hour %= 12; bytes.EqualFold(parts[3], []byte("p")) {
		hour += 12
	}
	return value.TextBytes(fmt.Appendf(nil, "%02d%s", hour, parts[2]))
}

// seeClock counts the times with AM or PM, until the column plainly has other things.
func (c *column) seeClock(text []byte) {
	if c.cells-c.wordsForNull-c.clocks <= 100+c.clocks && twelveHours().Match(text) {
		c.clocks++
	}
}

// areClocks allows for a few other texts, which stay as they are.
func (c *column) areClocks() bool { return 2*c.clocks > c.cells-c.wordsForNull }
