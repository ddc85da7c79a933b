package schema

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Encode reads a value as a number, a date's milliseconds or a category's
// index. NULL is NaN, and a new category is Unseen, unless the feature has [Other].
func (f *Feature) Encode(v value.Value) (float64, error) {
	if x := v.Float(); value.IsNumber(v) && isExact(x) && f.takesPlainNumbers() {
		return x + 0, nil
	}
	if v.Type() == value.TextType && f.Kind == Categorical && f.Missing == nil && f.Notation == Plain {
		if code, found := f.codes.Find(v); found {
			return float64(code), nil
		}
	}
	return f.encode(v)
}

// takesPlainNumbers reports whether a number that isExact is its own encoding.
func (f *Feature) takesPlainNumbers() bool {
	return f.Kind == Numeric && f.Missing == nil && f.Notation == Plain
}

// isExact reports whether floats hold every whole number up to the size of x.
func isExact(x float64) bool { return -1<<53 < x && x < 1<<53 }

func (f *Feature) encode(v value.Value) (float64, error) {
	if f.Kind == Categorical && !f.Traits.Has(Numbered) {
		return f.encodeCategory(v), nil
	}
	if f.Traits.Has(Numbered) {
		v = unpadded(v)
	}
	x, _, ok := f.EncodeOrdered(v)
	switch name := f.Name; {
	case ok && f.Traits.Has(Numbered):
		return f.encodeCategory(value.Float(x)), nil
	case ok:
		return x, nil
	case value.IsNoValue(v) || slices.Contains(f.Remarks, HashOfRemark(v)):
		return math.NaN(), nil
	case f.Kind == Date || f.IsClock():
		return 0, fmt.Errorf("%s is %s, but got %s; pass %s, or NULL", suggest.Quote(name), f.what(), value.Describe(v), f.Notation.example())
	}
	return 0, fmt.Errorf("%s is numeric, but got %s; %s",
		suggest.Quote(f.Name), value.Describe(v), HowToMend(v, `pass a number or NULL, or name that text in the "missing" option when training`))
}

// HashOfRemark is so short that it tells nothing of a text, and still lets few others pass for it.
func HashOfRemark(v value.Value) uint16 { return uint16(crc32.ChecksumIEEE(v.Bytes())) }

func (f *Feature) what() string {
	if f.IsClock() {
		return "a time of day"
	}
	return "a date"
}

// unpadded is the number of a text such as '02134', and any other value as it is.
func unpadded(v value.Value) value.Value {
	if text := v.Bytes(); v.Type() == value.TextType && len(text) > 1 && value.CountDigits(text) == len(text) {
		if n, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			return value.Int(n)
		}
	}
	return v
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
	if other, exists := f.OtherCode(); exists {
		return float64(other)
	}
	return Unseen
}

// EncodeOrdered reads a number or a date, and says what its spelling showed.
func (f *Feature) EncodeOrdered(v value.Value) (x float64, traits Traits, ok bool) {
	if v.Type() == value.TextType {
		traits = FromText
	}
	if value.IsNull(v) || value.IsBlank(v) || f.IsMissing(v) {
		return math.NaN(), traits, true
	}
	if f.Kind == Date && f.Notation.IsNumber() || f.TakesNumbers() {
		switch n, isNumber := value.AsNumber(v); {
		case isNumber && f.IsMissing(n):
			return math.NaN(), traits, true
		case f.Kind != Date:
			return value.Position(n), traits, isNumber
		case isNumber:
			x, ok = f.Notation.Millis(n.Float())
			return x, traits, ok
		}
	}
	if v.Type() != value.TextType {
		return 0, 0, false
	}
	if x, traits, ok = f.Notation.readText(v.Bytes()); f.Traits.Has(IgnoresZone) && value.IsDate(v) {
		x = value.WallClock(v.Bytes())
	}
	return x, traits, ok
}

// IsMissing reports whether the option "missing" makes a value NULL.
func (f *Feature) IsMissing(v value.Value) bool {
	if len(f.Missing) == 0 {
		return false
	}
	code, found := f.codes.Find(v)
	return found && code == nullCode
}
