package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Kind is how a column's values are compared.
type Kind uint8

const (
	Numeric Kind = iota
	Categorical
	Date
)

func (k Kind) String() string { return [...]string{"numeric", "categorical", "date"}[k] }

// Traits are what training saw in a column, beyond its kind.
type Traits uint16

const (
	FromText    Traits = 1 << iota // some numbers were text, or some text meant NULL
	ZeroOne                        // only the integers 0 and 1, so a boolean elsewhere
	HasTime                        // some dates had a time of day, or some times had seconds
	OtherZone                      // some dates had a zone that SQLite cannot read
	ByNumber                       // the classes are numbers, however they are spelled
	Optional                       // some rows lacked the key
	HasOther                       // the last category, Other, stands for every value that is not listed
	Loose                          // TRUE finds its category also as 1, and '02134' also as 2134
	FoldsCase                      // the words of its texts are the same in either case of any alphabet, and not just of A to Z
	DottedI                        // and I, İ, ı and i are one letter, as Turkish pairs them otherwise
	AsWritten                      // the parts of its dates are those of the clock where they were written, and not of UTC
	Numbered                       // the categories are whole numbers, which are read as a numeric column's are
	HasPositive                    // the last class is the one of interest
	IgnoresZone                    // its dates are those of the clock where they were written, as the times of a series are
	AllTraits   = IgnoresZone<<1 - 1
)

// Other is the name of that category.
const Other = "any other"

// Has reports whether t includes trait.
func (t Traits) Has(trait Traits) bool { return t&trait != 0 }

// Unseen is the encoding of a category that training never met. NULL is NaN.
const Unseen = -1

// nullCode stands for NULL among the codes of categories.
const nullCode = -2

// A Feature is the spec of one column. It is the only code that turns a value
// into a number or a category, in training and in prediction.
type Feature struct {
	Name       string
	Kind       Kind
	Traits     Traits
	Notation   Notation
	Remarks    []uint16      // hashes of the stray texts that mean NULL, and may be private
	Categories []value.Value // in order; a category is encoded as its index
	Missing    []string      // texts that mean NULL
	Cuts       []float64     // if set, the column is tested as these intervals

	// IsWithheld says that the learner was not given the feature: a column of which it had only what is
	// derived, or a part of a date that would have stood in for a trend.
	IsWithheld bool

	// These are only set for a derived feature.
	Derivation  *Derivation
	Output      int    // its number among the derivation's features
	NegatedName string // if it is a statement that is 1 where it holds, the opposite one

	codes     value.Dictionary
	spellings []spelling
}

// OtherCode is the code of the category [Other], and whether the feature has it.
func (f *Feature) OtherCode() (code int, exists bool) {
	return len(f.Categories) - 1, f.Traits.Has(HasOther)
}

// IsUnknown reports whether an encoded category is one that the feature does not know by name.
func (f *Feature) IsUnknown(x float64) bool {
	other, exists := f.OtherCode()
	return x == Unseen || exists && x == float64(other)
}

// Named is the categories but for [Other].
func (f *Feature) Named() []value.Value {
	if other, exists := f.OtherCode(); exists {
		return f.Categories[:other]
	}
	return f.Categories
}

// TakesNumbers reports whether the column holds numbers, be they quantities or codes.
func (f *Feature) TakesNumbers() bool {
	return f.Kind == Numeric && !f.IsClock() || f.Traits.Has(Numbered)
}

// NamesPeople reports whether the categories are people's names or addresses, which no message or page may quote.
func (f *Feature) NamesPeople() bool { return private.NamesPeople(f.Name, f.Categories) }

// HasNoCategories reports whether the feature is categorical, but its categories were
// not kept. A model keeps none of a feature that it does not test.
func (f *Feature) HasNoCategories() bool { return f.Kind == Categorical && len(f.Categories) == 0 }

// Threshold is the cut between two neighbouring encoded values.
func (f *Feature) Threshold(low, high float64) float64 {
	t := info.Midpoint(low, high)
	if f.Kind == Date {
		return dateThreshold(low, t, f.Traits)
	} else if f.Notation == TimeOfDay {
		return clockThreshold(t, f.Traits)
	}
	return t
}

// Decode shows an encoded value or a threshold as a user would write it.
func (f *Feature) Decode(x float64) value.Value {
	switch {
	case x != x:
		return value.Value{}
	case f.Kind == Categorical:
		return f.Categories[int(x)]
	case f.Notation == TimeOfDay && f.Traits.Has(HasTime):
		return value.Text(FormatClock(x))
	case f.IsClock():
		return value.Text(fmt.Sprintf("%02d:%02d", int(x)/60, int(x)%60))
	case f.Kind == Numeric:
		return value.Float(x)
	case f.Traits.Has(HasTime):
		return value.Text(value.FormatTimestamp(x))
	}
	date, _, _ := strings.Cut(value.FormatTimestamp(x), " ")
	return value.Text(date)
}

// CategoryNames spells each category as a distinct text, for keys and messages.
func (f *Feature) CategoryNames() []string {
	names := make([]string, len(f.Categories))
	taken := map[string]bool{}
	for i, category := range f.Categories {
		name := strings.ToValidUTF8(category.String(), "\uFFFD")
		for taken[name] { // such as 1 and '1'
			name = fmt.Sprintf("%s (%d)", name, i)
		}
		names[i], taken[name] = name, true
	}
	return names
}

// FindClass is the index of one of a label's classes, or an error that lists them.
func (f *Feature) FindClass(class value.Value) (int, error) {
	if code := f.encodeCategory(class); code >= 0 {
		return int(code), nil
	}
	names := f.CategoryNames()
	if i := slices.Index(names, class.String()); i >= 0 && class.Type() == value.TextType {
		return i, nil
	}
	return 0, fmt.Errorf("no class %s in %s; its classes are %s", value.Describe(class), suggest.Quote(f.Name), suggest.List(names))
}

// CategoryBytes is the memory of one category and its spellings, apart from its text.
const CategoryBytes = 200

// Bytes estimates the memory that the feature takes.
func (f *Feature) Bytes() int {
	bytes := CategoryBytes * (1 + len(f.Categories))
	for _, category := range f.Categories {
		bytes += 2 * len(category.Bytes())
	}
	if f.Derivation != nil && f.Output == 0 {
		bytes += int(f.Derivation.Bytes())
	}
	return bytes
}
