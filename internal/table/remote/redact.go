package remote

import (
	"regexp"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
)

// The patterns allow for a mistyped URL, which is the kind that gets echoed.
var (
	namedSecret = pattern.Lazy(`(?i)(?:\.remote\b|\b(?:postgres|postgresql|sc):/).*?(?:password|token)\s*=(.*)`)
	urlPassword = pattern.Lazy(`(?i)(?:(?:\.remote\b.*?|\b(?:postgres|postgresql|sc)):/+[^\s:/]*:(.*)|\.remote\b[^:\n]*:([^/\n].*))@`)
)

// Redact hides the password or the token of any remote's URL in a text.
func Redact(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		start, end := len(line), -1
		for _, pattern := range []*regexp.Regexp{namedSecret(), urlPassword()} {
			groups := pattern.FindStringSubmatchIndex(line)
			for at := 2; at < len(groups); at += 2 {
				if groups[at] >= 0 {
					start, end = min(start, groups[at]), max(end, groups[at+1])
				}
			}
		}
		if end >= 0 {
			lines[i] = line[:start] + "…" + line[end:]
		}
	}
	return strings.Join(lines, "\n")
}
