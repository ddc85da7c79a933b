// Package suggest words the helpful end of an error message.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"
)

// Instead says what to write in place of an unknown word: the nearest choice
// if one is near, or else the choices themselves, which are called plural.
func Instead(word, plural string, choices []string) string {
	if near, ok := Nearest(word, choices); ok {
		return "did you mean " + Quote(near) + "?"
	}
	if len(choices) == 0 {
		return "there are no " + plural
	}
	return "the " + plural + " are " + List(choices)
}

// Nearest finds the choice that word is most likely a misspelling of.
func Nearest(word string, choices []string) (nearest string, found bool) {
	const longestWord = 64
	typed := []rune(strings.ToLower(word))
	if len(typed) > longestWord {
		return "", false
	}
	least := 1 + max(1, len(typed)/3)
	for _, choice := range choices {
		if len(choice) > 4*longestWord {
			continue
		}
		meant := []rune(strings.ToLower(choice))
		if d := edlib.OSADamerauLevenshteinDistance(string(typed), string(meant)); d < least && d < max(len(typed), len(meant)) {
			nearest, least, found = choice, d, true
		}
	}
	return nearest, found
}

// Quote makes a user's text safe and short enough for a message.
func Quote(text string) string {
	const longest = 80
	if len(text) > longest {
		return fmt.Sprintf("%q…", strings.ToValidUTF8(text[:longest], ""))
	}
	return fmt.Sprintf("%q", text)
}

// List quotes the first few texts and counts the rest.
func List(texts []string) string {
	const most = 24
	var quoted []string
	for _, text := range texts[:min(most, len(texts))] {
		quoted = append(quoted, Quote(text))
	}
	list := strings.Join(quoted, ", ")
	if len(texts) > most {
		list += fmt.Sprintf(" and %d more", len(texts)-most)
	}
	return list
}

// FullWidth names a mark in text that looks like SQL's or JSON's but is another
// character, as Chinese keyboards and word processors type them. It is "" if there is none.
func FullWidth(text string) string {
	typed, meant := []rune("；，‘’“”（）：＝＊｛｝［］"), []rune(`;,''""():=*{}[]`)
	for _, r := range text {
		if i := slices.Index(typed, r); i >= 0 {
			return fmt.Sprintf("%c is not the ASCII %c, so type that instead", r, meant[i])
		}
	}
	return ""
}
