// Package pattern compiles regular expressions when they are first used. A short
// command needs few of them, and compiling all would be a fifth of its time.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy is [regexp.MustCompile], put off until the first call.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
