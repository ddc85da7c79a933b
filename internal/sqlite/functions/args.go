package functions

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/row"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// optional is argument i, or NULL if it was left out.
func optional(args []value.Value, i int) value.Value {
	if i < len(args) {
		return args[i]
	}
	return value.Value{}
}

// textArg reads an argument that must be TEXT. Passing a column where its name
// belongs is the usual slip, so the error shows the quotes.
func textArg(arg value.Value, what string) (string, error) {
	if arg.Type() != value.TextType {
		return "", fmt.Errorf("%s must be TEXT in single quotes, but got %s", what, value.Describe(arg))
	}
	return arg.String(), nil
}

// chanceArg reads a number between 0 and 1.
func chanceArg(arg value.Value, what, example string) (float64, error) {
	if n, isNumber := value.AsNumber(arg); isNumber && 0 < n.Float() && n.Float() < 1 {
		return n.Float(), nil
	}
	return 0, fmt.Errorf("%s must be a number between 0 and 1, such as %s, but got %s", what, example, value.Describe(arg))
}

// optionsText is the JSON of an options argument; NULL is no options.
func optionsText(arg value.Value) ([]byte, error) {
	if value.IsNumber(arg) || arg.Type() == value.BlobType && row.IsJSONB(arg.Bytes()) {
		return nil, fmt.Errorf(`options must be a JSON object as text, such as '{"max_depth": 3}' or json(…), but got %s`, value.Describe(arg))
	}
	return arg.Bytes(), nil
}

func parseOptions(arg value.Value, fields option.Fields) error {
	text, err := optionsText(arg)
	if err != nil {
		return err
	}
	return option.Parse(text, fields)
}

// trainingOptions reads the learner's options, and a function's extra ones.
func trainingOptions(arg value.Value, extra option.Fields) (options options.Options, err error) {
	text, err := optionsText(arg)
	if err != nil {
		return options, err
	}
	return options, options.Parse(text, extra)
}

// classOption reads the option "class", which is NULL if it was left out.
func classOption(class json.RawMessage) (value.Value, error) {
	if class == nil {
		return value.Value{}, nil
	}
	fields, err := new(row.Parser).Parse(value.Text(`{"class":` + string(class) + `}`))
	if err != nil || fields[0].Form == row.Nested {
		return value.Value{}, errors.New(`option "class" must be a text or a number`)
	}
	return fields[0].Value, nil
}

func jsonResult(result any) (value.Value, error) {
	text, err := value.Marshal(result)
	return value.JSONText(text), err
}

func textResult(text string, err error) (value.Value, error) { return value.Text(text), err }

func integer[N int | int32](n N) value.Value { return value.Int(int64(n)) }

// textOrNull is NULL for no text.
func textOrNull(text string) value.Value {
	if text == "" {
		return value.Value{}
	}
	return value.Text(text)
}
