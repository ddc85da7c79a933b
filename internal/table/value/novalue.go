package value

import (
	"bytes"
	"strings"
)

// noValues are what people, spreadsheets and other programs write where a number or a date is lacking.
var noValues = map[string]bool{}

func init() {
	for word := range strings.FieldsSeq(`na n/a n.a. nan nat null none nil <na> missing unknown - -- – — ? . \n
		#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc!`) {
		noValues[word] = true
	}
}

// IsNoValue reports whether v is one of the usual spellings of no value, such as n/a or #DIV/0!.
func IsNoValue(v Value) bool {
	const longest = 16
	text := trimSpaces(v.Bytes())
	return v.kind == TextType && len(text) < longest && noValues[string(bytes.ToLower(text))]
}
