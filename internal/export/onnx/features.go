package onnx

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/fork"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// firstCode is added to the codes of categories in the matrix. ONNX Runtime turns
// tests for small whole numbers into sets, which is slow to load for large trees.
const firstCode = 100

// addFeatures adds an input for each tested column, and makes the matrix of the tested features.
func (w *writer) addFeatures() (err error) {
	w.places = map[int]int{}
	for _, t := range w.Trees {
		for _, feature := range t.Tested() {
			w.places[feature] = 0
		}
	}
	tested := slices.Sorted(maps.Keys(w.places))
	if len(tested) == 0 { // a constant still needs to know how many rows there are
		tested = []int{0}
	}
	inputs := map[int]string{}
	for _, feature := range tested {
		inputs[w.ColumnOf(feature)] = ""
	}
	for _, column := range slices.Sorted(maps.Keys(inputs)) {
		if inputs[column], err = w.addInput(&w.Features[column]); err != nil {
			return err
		}
	}
	var columns []string
	for place, feature := range tested {
		w.places[feature] = place
		x, err := w.feature(&w.Features[feature], inputs[w.ColumnOf(feature)])
		if err != nil {
			return err
		}
		columns = append(columns, w.reshape(x, 1))
	}
	w.matrix = w.sideBySide(columns)
	return nil
}

// addInput gives a category's codes as package fork numbers them, or a number that is NaN for NULL.
func (w *writer) addInput(f *schema.Feature) (string, error) {
	if f.Name == "" || f.Name == prediction || f.Name == probabilities || !utf8.ValidString(f.Name) {
		return "", fmt.Errorf("an input cannot be called %s; rename that column, and train again", suggest.Quote(f.Name))
	}
	if f.Kind == schema.Categorical && !f.TakesNumbers() {
		w.body = w.body.bytes(inputField, valueInfo(f.Name, texts))
		return w.encodeCategories(f)
	}
	w.body = w.body.bytes(inputField, valueInfo(f.Name, doubles))
	x, asWritten := f.Name, schema.Feature{Kind: f.Kind, Notation: f.Notation}
	if f.TakesNumbers() || f.Notation.IsNumber() {
		asWritten = schema.Feature{Kind: schema.Numeric}
	}
	for _, text := range f.Missing {
		if missing, _, isOrdered := asWritten.EncodeOrdered(value.Text(text)); isOrdered {
			x = w.op("Where", w.op("Equal", x, w.number(missing)), w.number(math.NaN()), x)
		}
	}
	if f.Kind == schema.Categorical {
		var numbers []float64
		for _, category := range f.Named() {
			numbers = append(numbers, category.Float())
		}
		return w.encodeNumbers(x, numbers, fork.Null(f)), nil
	}
	if x = w.millis(x, f.Notation); f.Kind == schema.Date {
		x = w.refuseFarDates(x, f.Name)
	}
	return x, nil
}

func (w *writer) encodeCategories(f *schema.Feature) (string, error) {
	codes := map[string]int64{"": int64(fork.Null(f))}
	for _, text := range f.Missing {
		codes[text] = codes[""]
	}
	for code, category := range f.Named() {
		if _, isTaken := codes[category.String()]; isTaken || category.Type() == value.BlobType || !utf8.ValidString(category.String()) {
			return "", fmt.Errorf(`%s has the category %s, which a string cannot tell apart, as the empty string is NULL; replace it, or list it in "missing", and train again`,
				suggest.Quote(f.Name), describe(category))
		}
		codes[category.String()] = int64(code)
	}
	for code := range f.Categories {
		for _, spelling := range f.Spellings(code) {
			if spelling.Type() == value.TextType {
				codes[spelling.String()] = int64(code)
			}
		}
	}
	keys := slices.Sorted(maps.Keys(codes))
	var values []int64
	for _, key := range keys {
		values = append(values, codes[key])
	}
	return w.with(machineLearning+":LabelEncoder", f.Name, textsAttribute("keys_strings", keys), intsAttribute("values_int64s", values),
		intAttribute("default_int64", int64(fork.Unseen(f)))), nil
}

func describe(category value.Value) string {
	if category.Type() == value.BlobType {
		return "that is a BLOB, " + value.Describe(category)
	}
	return value.Describe(category)
}

// feature is a column of the matrix, given its input.
func (w *writer) feature(f *schema.Feature, x string) (string, error) {
	switch form := derive.FormOf(f).(type) {
	case nil:
	case derive.Lookup:
		if form.Numbers != nil {
			x = w.encodeNumbers(x, form.Numbers, len(form.Numbers))
		}
		x = w.lookUp(slices.Concat(form.Values, []float64{math.NaN(), form.Unknown}), x)
	case derive.Part:
		if x = w.datePart(x, form); f.Kind == schema.Categorical {
			x = w.op("Where", w.op("IsNaN", x), w.number(float64(fork.Null(f))), x)
		}
	case derive.Opaque:
		return "", fmt.Errorf(form.Why, suggest.Quote(f.Derivation.Plain.Name))
	case derive.Contains, derive.Length:
		return "", fmt.Errorf(`the model reads the words of %s, which ONNX cannot cut apart as it does; use tree_score, or train with "text": false`, suggest.Quote(f.Derivation.Plain.Name))
	default:
		return "", fmt.Errorf("ONNX cannot work out %s; use tree_score", suggest.Quote(f.Name))
	}
	if f.Kind == schema.Categorical {
		x = w.op("Add", w.cast(x, doubles), w.number(firstCode))
	}
	return x, nil
}

// encodeNumbers gives the place of each among some whole numbers. Any other comes after NULL's.
func (w *writer) encodeNumbers(x string, numbers []float64, nullPlace int) string {
	keys, places := []int64{math.MaxInt64}, []int64{int64(nullPlace) + 1} // as the lists must not be empty
	for _, place := range ints.UpTo(len(numbers)) {
		keys, places = append(keys, int64(numbers[place])), append(places, int64(place))
	}
	null, whole := int64(nullPlace), w.cast(x, int64s)
	place := w.with(machineLearning+":LabelEncoder", whole, intsAttribute("keys_int64s", keys), intsAttribute("values_int64s", places), intAttribute("default_int64", null+1))
	place = w.op("Where", w.op("Equal", w.cast(whole, doubles), x), place, w.constant(intTensor(null+1)))
	return w.op("Where", w.op("IsNaN", x), w.constant(intTensor(null)), place)
}
