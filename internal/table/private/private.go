// Package private knows which values a model must not keep or show, as a model is handed to others:
// those of a column that names people, rare ones, and texts with an address or a long number in them.
package private

import (
	"bytes"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

const (
	// A column with more than ManyValues keeps no value, and a text no word, of fewer than LeastRows.
	ManyValues, LeastRows = 20, 5
)

var address = pattern.Lazy(`[^\s@<>(),;:"]+@[^\s@<>(),;:"]+\.\pL{2,}`)

// HasContact reports whether a value has an e-mail address in it, or a long number among other words.
// A long number alone is a code, such as a product's.
func HasContact(v value.Value) bool {
	text := v.Bytes()
	if v.Type() != value.TextType {
		return false
	} else if hasAddress(v) {
		return true
	}
	_, end := longNumber(text)
	return end > 0 && bytes.ContainsFunc(text, func(r rune) bool { return r == ' ' || r > 0x2000 })
}

func hasAddress(v value.Value) bool {
	return bytes.IndexByte(v.Bytes(), '@') >= 0 && address().Match(v.Bytes())
}

// BlankContacts overwrites the addresses and long numbers in a text with spaces.
func BlankContacts(text []byte) []byte {
	blank := func(start, end int) { copy(text[start:end], bytes.Repeat([]byte{' '}, end-start)) }
	if bytes.IndexByte(text, '@') >= 0 {
		for _, span := range address().FindAllIndex(text, -1) {
			blank(span[0], span[1])
		}
	}
	for at := 0; ; {
		start, end := longNumber(text[at:])
		if end == 0 {
			return text
		}
		blank(at+start, at+end)
		at += end
	}
}

// longNumber finds the first run of seven digits, or of nine in groups. Its end is 0 if there is none.
func longNumber(text []byte) (start, end int) {
	const inOneRun, inGroups, longestGap = 7, 9, 2
	for start < len(text) {
		digits, longest, at := 0, 0, start
		for gap := 0; at < len(text) && gap <= longestGap; {
			if run := value.CountDigits(text[at:]); run > 0 {
				digits, longest, gap, at = digits+run, max(longest, run), 0, at+run
				end = at
			} else if digits > 0 && bytes.IndexByte([]byte(" -.()/"), text[at]) >= 0 {
				gap, at = gap+1, at+1
			} else {
				break
			}
		}
		if longest >= inOneRun || digits >= inGroups {
			return start, end
		}
		start = max(at, start+1)
	}
	return 0, 0
}
