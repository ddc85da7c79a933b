package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A spelling is another value that finds a category, or means NULL.
type spelling struct {
	code  int
	value value.Value
}

// Prepare builds the look-up table. Call it once the fields are set; the
// feature is then safe for concurrent use.
func (f *Feature) Prepare() {
	f.codes, f.spellings = value.Dictionary{}, nil
	for code, category := range f.Named() {
		f.codes.Set(category, code)
	}
	for _, text := range f.Missing {
		f.spell(value.Text(text), nullCode)
		if n, ok := value.ParseNumber([]byte(text)); ok {
			f.spell(n, nullCode)
		}
	}
	for code, category := range f.Named() {
		if n, ok := value.Whole(category); ok {
			f.spell(value.Text(value.Int(n).String()), code)
			f.spell(value.Text(value.Int(n).String()+".0"), code)
		} else if value.IsNumber(category) {
			f.spell(value.Text(category.String()), code)
		} else if n, ok := value.AsNumber(category); ok {
			f.spell(n, code)
		}
	}
	if f.Traits.Has(Loose) {
		for _, s := range f.looseSpellings() {
			f.spell(s.value, s.code)
		}
		slices.SortStableFunc(f.spellings, func(a, b spelling) int { return a.code - b.code })
	}
}

// Loosen gives the feature the trait [Loose], if that lets it know any more values.
func (f *Feature) Loosen() {
	f.Traits &^= Loose
	if len(f.looseSpellings()) > 0 {
		f.Traits |= Loose
	}
	f.Prepare()
}

// looseSpellings are what a category turns into on its way through other programs, where only it can be meant.
func (f *Feature) looseSpellings() []spelling {
	return slices.Concat(truthSpellings(f.Named()), paddedSpellings(f.Named()))
}

// truthSpellings are for a column that says false or true in one pair of words.
func truthSpellings(categories []value.Value) (spellings []spelling) {
	const fewCategories = 4 // beside the pair there may be a blank, or "unknown"
	if len(categories) > fewCategories {
		return nil
	}
	var words []string
	for _, category := range categories {
		words = append(words, stream.Fold(category.String()))
	}
	for _, pair := range [][2]string{{"false", "true"}, {"no", "yes"}, {"f", "t"}, {"n", "y"}} {
		isPair := slices.Contains(words, pair[0]) && slices.Contains(words, pair[1])
		for truth, word := range pair {
			code := slices.Index(words, word)
			if code < 0 || slices.Contains(words[code+1:], word) || !isPair && word != fmt.Sprint(truth == 1) {
				continue
			}
			name := fmt.Sprint(truth == 1)
			spellings = append(spellings, spelling{code, value.Int(int64(truth))})
			for _, text := range []string{fmt.Sprint(truth), name, strings.ToUpper(name), strings.ToUpper(name[:1]) + name[1:]} {
				spellings = append(spellings, spelling{code, value.Text(text)})
			}
		}
	}
	return unambiguous(spellings)
}

// paddedSpellings are for codes of digits that lose their leading zeros, or get them back.
func paddedSpellings(categories []value.Value) (spellings []spelling) {
	const mostDigits = 18
	widest := 0
	for _, category := range categories {
		if category.Type() == value.IntType {
			widest = max(widest, len(category.String()))
		}
	}
	const postcode = 5 // narrower numbers are seldom padded
	for code, category := range categories {
		text := category.Bytes()
		if digits := value.CountDigits(text); category.Type() == value.TextType && 1 < digits && digits == len(text) && digits <= mostDigits && text[0] == '0' {
			n, _ := strconv.ParseInt(string(text), 10, 64)
			spellings = append(spellings, spelling{code, value.Int(n)}, spelling{code, value.Text(fmt.Sprint(n))})
		} else if n := category.Int(); n > 0 && widest >= postcode && len(category.String()) < widest {
			spellings = append(spellings, spelling{code, value.Text(fmt.Sprintf("%0*d", widest, n))})
		}
	}
	return unambiguous(spellings)
}

// unambiguous drops the spellings that could mean two categories.
func unambiguous(spellings []spelling) []spelling {
	const several = -1
	var meanings value.Dictionary
	for _, s := range spellings {
		if code, found := meanings.Find(s.value); found && code != s.code {
			s.code = several
		}
		meanings.Set(s.value, s.code)
	}
	return slices.DeleteFunc(spellings, func(s spelling) bool {
		code, _ := meanings.Find(s.value)
		return code == several
	})
}

func (f *Feature) spell(v value.Value, code int) {
	if _, taken := f.codes.Find(v); !taken {
		f.codes.Set(v, code)
		f.spellings = append(f.spellings, spelling{code, v})
	}
}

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

// DoubtfulClasses is given the rows of each class. It finds the classes that differ from another only in
// case or spaces, and the other stray ones: of a row or two, where a few classes have all the other hundreds.
func (f *Feature) DoubtfulClasses(rows []int) (alike, stray []int) {
	const fewRows, manyRows, fewClasses = 2, 500, 10
	keyOf := func(class int) string {
		return strings.ToLower(strings.Join(strings.Fields(f.Categories[class].String()), " "))
	}
	spellings, total := map[string]int{}, 0
	for class := range f.Categories {
		spellings[keyOf(class)]++
		total += rows[class]
	}
	for class := range f.Categories {
		if spellings[keyOf(class)] > 1 {
			alike = append(alike, class)
		} else if rows[class] <= fewRows && total >= manyRows && 2 < len(rows) && len(rows) <= fewClasses {
			stray = append(stray, class)
		}
	}
	return alike, stray
}
