package derive

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Case says which capitals a text loses before its words are read.
type Case uint8

const (
	AToZ Case = iota
	// AnyAlphabet is Latin, Greek, Cyrillic and Armenian. Their ranges are written out, so that a later Unicode changes no answer.
	AnyAlphabet
	// Turkish also takes İ and ı for i.
	Turkish
)

// CaseOf is that of a column of texts.
func CaseOf(column *schema.Feature) Case {
	if column.Traits.Has(schema.DottedI) {
		return Turkish
	} else if column.Traits.Has(schema.FoldsCase) {
		return AnyAlphabet
	}
	return AToZ
}

func (c Case) lower(r rune) rune {
	const finalSigma, sigma = 'ς', 'σ'
	switch {
	case r >= utf8.RuneSelf && c == AToZ:
		return r
	case (r == 'İ' || r == 'ı') && c == Turkish:
		return 'i'
	case r == 'İ':
		return r
	case r == finalSigma:
		return sigma
	case r < 0x590, 0x1E00 <= r && r < 0x2000, 0xFF21 <= r && r <= 0xFF3A:
		return unicode.ToLower(r)
	}
	return r
}

// Spellings lists the characters that count as one character of a word, which is the first.
func (c Case) Spellings(letter rune) []rune {
	spellings := []rune{letter}
	for r := unicode.SimpleFold(letter); r != letter; r = unicode.SimpleFold(r) {
		if c.lower(r) == letter {
			spellings = append(spellings, r)
		}
	}
	if c == Turkish && letter == 'i' { // with which Unicode pairs neither
		spellings = append(spellings, 'İ', 'ı')
	}
	return spellings
}

// textOf is a cell as text in lower case.
func (c Case) textOf(cell *value.Value, scratch []byte) []byte {
	if value.IsNumber(*cell) {
		return append(scratch, cell.String()...)
	}
	for text := cell.Bytes(); len(text) > 0; {
		ascii := 0
		for ascii < len(text) && (c == AToZ || text[ascii] < utf8.RuneSelf) {
			ascii++
		}
		scratch, text = stream.AppendFolded(scratch, text[:ascii]), text[ascii:]
		r, size := utf8.DecodeRune(text)
		if lower := c.lower(r); lower != r {
			scratch = utf8.AppendRune(scratch, lower)
		} else {
			scratch = append(scratch, text[:size]...)
		}
		text = text[size:]
	}
	return scratch
}

// CaseTraits are those of a column that has these texts.
func CaseTraits(texts []value.Value) schema.Traits {
	hasTurkishI := func(text value.Value) bool {
		return bytes.Contains(text.Bytes(), []byte("İ")) || bytes.Contains(text.Bytes(), []byte("ı"))
	}
	if slices.ContainsFunc(texts, hasTurkishI) {
		return schema.FoldsCase | schema.DottedI
	}
	return schema.FoldsCase
}
