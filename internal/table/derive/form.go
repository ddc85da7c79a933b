package derive

import "github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"

// The forms of a derived feature. Those that are expressions are a [Part] of a date, [Contains] and [Length].
type (
	// Contains is 1 if a text has a word, in either case of its letters.
	Contains struct {
		Word string
		Case Case
	}
	// Length is the number of characters in a text.
	Length struct{}
	// A Lookup is a table that gives a number for each code.
	Lookup struct {
		*Statistic
		Numbers  []float64 // the codes of a numeric column
		RareRows int
	}
	// An Opaque feature cannot be exported. Why is the format of an error, in which %s is the column's name.
	Opaque struct{ Why string }
)

func (Part) IsExpression() bool     { return true }
func (Contains) IsExpression() bool { return true }
func (Length) IsExpression() bool   { return true }
func (Lookup) IsExpression() bool   { return false }
func (Opaque) IsExpression() bool   { return false }

// FormOf returns the form of a derived feature, and nil for a plain column.
func FormOf(f *schema.Feature) schema.Form {
	if f.Derivation == nil {
		return nil
	}
	return f.Derivation.Form(f.Output)
}

// IsExpression reports whether a feature is a column, or a short formula of one.
func IsExpression(f *schema.Feature) bool { return f.Derivation == nil || FormOf(f).IsExpression() }
