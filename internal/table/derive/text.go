package derive

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// mostTextBytes is how much of a text its words are gathered from.
const mostTextBytes = 10_000

// mostWordBytes leaves out what is no word, such as a pasted image.
const mostWordBytes = 64

// A character is one of three kinds. Their ranges are written out, as Unicode's own tables
// change with its versions, and a stored model's answers must not.
type character uint8

const (
	separator character = iota
	letter              // or a digit
	ideograph           // or a kana: of Chinese and Japanese, which have no spaces
)

func kindOf(r rune) character {
	within := func(low, high rune) bool { return low <= r && r <= high }
	switch {
	case within('a', 'z'), within('0', '9'), within('A', 'Z'):
		return letter
	case r < 0xC0, r == '×', r == '÷', r == '・', r == utf8.RuneError, within(0x2000, 0x2BFF), within(0x3000, 0x303F), within(0xFE00, 0xFE6F):
		return separator
	case within(0xFF00, 0xFF0F), within(0xFF1A, 0xFF20), within(0xFF3B, 0xFF40), within(0xFF5B, 0xFF65):
		return separator // the punctuation of full width
	case within(0x3040, 0x30FF), within(0x3400, 0x9FFF), within(0xF900, 0xFAFF), within(0xFF66, 0xFF9F), within(0x1F300, 0x3FFFF):
		return ideograph // as which emoji count too
	}
	return letter
}

// wordsOf yields each run of letters, each ideograph, and each pair of ideographs.
func wordsOf(text []byte) iter.Seq[[]byte] {
	text = text[:min(len(text), mostTextBytes)]
	return func(yield func([]byte) bool) {
		start, last := 0, separator // of the run of letters, or of the last ideograph
		for at := 0; at <= len(text); {
			r, size := utf8.DecodeRune(text[at:])
			kind, end := kindOf(r), at+max(1, size)
			if last == letter && kind != letter && at-start <= mostWordBytes && !yield(text[start:at]) {
				return
			}
			if kind == ideograph && (!yield(text[at:end]) || last == ideograph && !yield(text[start:end])) {
				return
			}
			if kind != letter || last != letter {
				start = at
			}
			at, last = end, kind
		}
	}
}

// ArePhrases reports whether some different values are many, and most have several words.
func ArePhrases(values []value.Value) bool {
	const fewValues, sampled = 20, 1000
	return len(values) > fewValues && value.ShareThat(values, sampled, isPhrase) > 0.5
}

func isPhrase(v value.Value) bool {
	const severalWords, severalIdeographs = 2, 4
	text := v.Bytes()[:min(len(v.Bytes()), 200)]
	words, ideographs := 0, 0
	for piece := range bytes.FieldsSeq(text) {
		if bytes.ContainsFunc(piece, unicode.IsLetter) {
			words++
		}
	}
	for _, r := range string(text) {
		if kindOf(r) == ideograph {
			ideographs++
		}
	}
	return v.Type() == value.TextType && (words >= severalWords || ideographs >= severalIdeographs)
}
