package schema

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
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
type Traits uint8

const (
	FromText  Traits = 1 << iota // some numbers were text, or some text meant NULL
	ZeroOne                      // only the integers 0 and 1, so a boolean elsewhere
	HasTime                      // some dates had a time of day
	OtherZone                    // some dates had a zone that SQLite cannot read
	ByNumber                     // the classes are numbers, however they are spelled
	Optional                     // some rows lacked the key
	HasOther                     // the last category, Other, stands for every value that is not listed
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
	Categories []value.Value // in order; a category is encoded as its index
	Missing    []string      // texts that mean NULL
	Cuts       []float64     // if set, the column is tested as these intervals

	// IsWithheld says that the learner was not given the column itself, but only what is derived from it.
	IsWithheld bool

	// These are only set for a derived feature.
	Derivation *Derivation
	Output     int    // its number among the derivation's features
	Denial     string // if it is a statement that is 1 where it holds, the opposite one
	IsClock    bool   // its numbers are minutes since midnight

	codes     value.Dictionary
	spellings []spelling
}

// OtherCode is the code of the category [Other], and whether the feature has it.
func (f *Feature) OtherCode() (code int, exists bool) {
	return len(f.Categories) - 1, f.Traits.Has(HasOther)
}

// A spelling is another value that finds a category, or means NULL.
type spelling struct {
	code  int
	value value.Value
}

// Prepare builds the look-up table. Call it once the fields are set; the
// feature is then safe for concurrent use.
func (f *Feature) Prepare() {
	f.codes, f.spellings = value.Dictionary{}, nil
	for code, category := range f.Categories {
		f.codes.Set(category, code)
	}
	for _, text := range f.Missing {
		f.spell(value.Text(text), nullCode)
		if n, ok := value.ParseNumber([]byte(text)); ok {
			f.spell(n, nullCode)
		}
	}
	for code, category := range f.Categories {
		if n, ok := value.Whole(category); ok {
			f.spell(value.Text(value.Int(n).String()), code)
			f.spell(value.Text(value.Int(n).String()+".0"), code)
		} else if value.IsNumber(category) {
			f.spell(value.Text(category.String()), code)
		} else if n, ok := value.AsNumber(category); ok {
			f.spell(n, code)
		}
	}
}

func (f *Feature) spell(v value.Value, code int) {
	if _, taken := f.codes.Find(v); !taken {
		f.codes.Set(v, code)
		f.spellings = append(f.spellings, spelling{code, v})
	}
}

// HasNoCategories reports whether the feature is categorical, but its categories were
// not kept. A model keeps none of a feature that it does not test.
func (f *Feature) HasNoCategories() bool { return f.Kind == Categorical && len(f.Categories) == 0 }

// Spellings lists the other values that find a category: 3 for '3', '3' for 3.
func (f *Feature) Spellings(code int) []value.Value {
	i, _ := slices.BinarySearchFunc(f.spellings, code, func(s spelling, code int) int { return s.code - code })
	var values []value.Value
	for ; i < len(f.spellings) && f.spellings[i].code == code; i++ {
		values = append(values, f.spellings[i].value)
	}
	return values
}

// NullSpellings lists the values that the missing option makes NULL.
func (f *Feature) NullSpellings() []value.Value { return f.Spellings(nullCode) }

// Encode reads a value as a number, a date's milliseconds or a category's
// index. NULL is NaN, and a new category is Unseen.
func (f *Feature) Encode(v value.Value) (float64, error) { return f.EncodeAt(&v) }

// EncodeAt is Encode without a copy of the value, for the loops over rows.
func (f *Feature) EncodeAt(v *value.Value) (float64, error) {
	kind, bits := value.Peek(v)
	switch x := math.Float64frombits(bits); {
	case f.Missing != nil:
	case f.Kind == Numeric && kind == value.FloatType && math.Abs(x) < 1<<53:
		return x + 0, nil
	case f.Kind == Numeric && kind == value.IntType && int64(bits) == int64(int32(bits)):
		return float64(int32(bits)), nil
	case f.Kind == Categorical && kind == value.TextType:
		if code, found := f.codes.FindText(v); found {
			return float64(code), nil
		}
	}
	return f.encode(*v)
}

func (f *Feature) encode(v value.Value) (float64, error) {
	if f.Kind == Categorical {
		return f.encodeCategory(v), nil
	}
	if x, _, ok := f.EncodeOrdered(v); ok {
		return x, nil
	}
	if f.Kind == Date {
		return 0, fmt.Errorf("%s is a date, but got %s; pass an ISO date such as '2024-05-31', or NULL", suggest.Quote(f.Name), value.Describe(v))
	}
	return 0, fmt.Errorf("%s is numeric, but got %s; %s",
		suggest.Quote(f.Name), value.Describe(v), HowToMend(v, `pass a number or NULL, or name that text in the "missing" option when training`))
}

// Bool is what JSON's true or false means here: the category of that name in
// any case, or else 1 or 0.
func (f *Feature) Bool(b bool) value.Value {
	word := fmt.Sprint(b)
	for _, usual := range []string{word, strings.ToUpper(word), strings.ToUpper(word[:1]) + word[1:]} {
		if code, found := f.codes.Find(value.Text(usual)); found && code != nullCode {
			return f.Categories[code]
		}
	}
	for _, category := range f.Categories {
		if category.Type() == value.TextType && len(category.Bytes()) == len(word) && stream.Fold(category.String()) == word {
			return category
		}
	}
	return value.Bool(b)
}

func (f *Feature) encodeCategory(v value.Value) float64 {
	code, found := f.codes.Find(v)
	if !found && f.Traits.Has(ByNumber) {
		if n, ok := value.AsNumber(v); ok {
			code, found = f.codes.Find(n)
		} else if value.IsBlank(v) {
			return math.NaN()
		}
	}
	switch {
	case found && code != nullCode:
		return float64(code)
	case found || value.IsNull(v):
		return math.NaN()
	}
	return Unseen
}

// EncodeOrdered reads a number or a date, and says what its spelling showed.
func (f *Feature) EncodeOrdered(v value.Value) (x float64, traits Traits, ok bool) {
	if v.Type() == value.TextType {
		traits = FromText
	}
	switch {
	case value.IsNull(v) || value.IsBlank(v) || f.IsMissing(v):
		return math.NaN(), traits, true
	case f.Kind == Date && v.Type() == value.TextType:
		return encodeDate(v.Bytes())
	case f.Kind == Date:
		return 0, 0, false
	}
	n, ok := value.AsNumber(v)
	if ok && f.IsMissing(n) {
		return math.NaN(), traits, true
	}
	return value.Position(n), traits, ok
}

// IsMissing reports whether the option "missing" makes a value NULL.
func (f *Feature) IsMissing(v value.Value) bool {
	if len(f.Missing) == 0 {
		return false
	}
	code, found := f.codes.Find(v)
	return found && code == nullCode
}

// Threshold is the cut between two neighbouring encoded values.
func (f *Feature) Threshold(low, high float64) float64 {
	t := info.Midpoint(low, high)
	if f.Kind == Date {
		return dateThreshold(low, t, f.Traits)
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
	case f.IsClock:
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
