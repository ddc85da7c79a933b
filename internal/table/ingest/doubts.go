package ingest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// doubt is a warning that a column may not be read as its owner means it, or "".
func (c *typed) doubt() string {
	if c.merged != nil {
		return fmt.Sprintf(`%s holds integers too long to tell apart as numbers, such as %d and %d. Subtract a constant from it, or list it in "categorical".`,
			suggest.Quote(c.Name), c.merged[0], c.merged[1])
	}
	return cmp.Or(c.strays.warning(&c.Feature), blobs(&c.Feature), amounts(&c.Feature), strayWords(&c.Feature))
}

// blobs warns of a column that holds BLOBs, which come last in the order of values.
func blobs(f *schema.Feature) string {
	if len(f.Categories) == 0 || f.Categories[len(f.Categories)-1].Type() != value.BlobType {
		return ""
	}
	return fmt.Sprintf("%s holds BLOBs, which are read as categories and have no order. %s.", suggest.Quote(f.Name), schema.WhyBlobs)
}

// mergedIntegers finds two integers past 2⁵³ that f encodes alike.
func (c *rawColumn) mergedIntegers(f *schema.Feature) []int64 {
	const mostCompared = 1 << 19
	var long []int64
	for i := 0; f.Kind == schema.Numeric && len(long) < mostCompared && i < c.pool.Len(); i++ {
		if n, _ := value.AsNumber(c.pool.At(i)); n.Type() == value.IntType && math.Abs(n.Float()) >= 1<<53 && !f.IsMissing(n) {
			long = append(long, n.Int())
		}
	}
	slices.Sort(long)
	for i := 1; i < len(long); i++ {
		if long[i-1] != long[i] && value.Position(value.Int(long[i-1])) == value.Position(value.Int(long[i])) {
			return long[i-1 : i+1]
		}
	}
	return nil
}

// An amount is a number with a currency, a percent sign or a bookkeeper's minus.
var amount = pattern.Lazy(`^(-?\p{Sc} ?-?[\d.,]+|-?[\d.,]+[ \x{a0}]?[\p{Sc}%]|\(\p{Sc}?[\d.,]+\)|\d[\d.,]*-)$`)

// isAmount reports whether text is a number but for a sign such as $ or %.
func isAmount(text []byte) bool { return len(text) < 64 && amount().Match(text) }

var thousands = pattern.Lazy(`^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)

// amounts warns of a column that signs or thousands marks keep from being numbers.
func amounts(f *schema.Feature) string {
	const sampled, fewValues = 200, 5
	var example value.Value
	alike, tried := 0, 0
	for i := 0; i < len(f.Categories); i += 1 + len(f.Categories)/sampled {
		v := f.Categories[i]
		tried++
		if isAmount(v.Bytes()) || thousands().Match(v.Bytes()) {
			alike++
			if len(v.Bytes()) > len(example.Bytes()) {
				example = v
			}
		} else if _, isNumber := value.AsNumber(v); isNumber {
			alike++
		}
	}
	if value.IsNull(example) || tried < fewValues || 10*alike < 8*tried {
		return ""
	}
	return fmt.Sprintf(`%s holds amounts such as %s, which are text and have no order. Import it with --number, or make numbers of it in the source's query, with replace() or a cast.`,
		suggest.Quote(f.Name), value.Describe(example))
}

// IsBound reports whether text is a number with a little more to it, such as 3+ or <5.
func IsBound(text []byte) bool { return bound().Match(text) }

var bound = pattern.Lazy(`^([<>≤≥~]=? ?-?[\d.]+|-?[\d.]+ ?(\+|[-–] ?[\d.]+|or (more|less|over|under)|以上|以下|[a-zA-Z]{1,3}))$`)

// strayWords warns of a column that a few words keep from being numbers or dates, where they are too common to be [strays].
func strayWords(f *schema.Feature) string {
	const fewWords = 5
	var words []value.Value
	numbers, dates := 0, 0
	for _, v := range f.Categories {
		if _, ok := value.AsNumber(v); ok {
			numbers++
		} else if value.IsDate(v) {
			dates++
		} else if isWord(v) {
			words = append(words, value.TextBytes(v.Bytes()[:min(len(v.Bytes()), 80)]))
		}
		if len(words) > fewWords {
			return ""
		}
	}
	if len(words) == 0 || max(numbers, dates) <= len(words) {
		return ""
	}
	what := "numbers"
	if dates > numbers {
		what = "dates"
	}
	if i := slices.IndexFunc(words, func(v value.Value) bool { return IsBound(v.Bytes()) || isAmount(v.Bytes()) }); i >= 0 && what == "numbers" {
		return fmt.Sprintf(`%s holds numbers and %s, so it is read as categories, which keeps every value but not their order. `+
			`To keep the order too, turn that into a number with replace() in the source.`, suggest.Quote(f.Name), value.Describe(words[i]))
	}
	if slices.ContainsFunc(words, private.HasContact) {
		return fmt.Sprintf(`%s holds %s and a few texts, so it is read as categories; make those NULL in the source's query.`, suggest.Quote(f.Name), what)
	}
	list, _ := value.Marshal(words)
	return fmt.Sprintf(`%s holds %s and a few words, so it is read as categories; if the words mean NULL, add the option "missing": %s.`,
		suggest.Quote(f.Name), what, list)
}

// isWord reports whether v is no number, date, code of digits or blank.
func isWord(v value.Value) bool {
	_, isNumber := value.AsNumber(v)
	return !isNumber && !value.IsDate(v) && value.CountDigits(v.Bytes()) < len(v.Bytes()) && !value.IsBlank(v)
}
