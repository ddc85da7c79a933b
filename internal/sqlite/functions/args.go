package functions

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/row"
)

// optional is argument i, or NULL if it was left out.
func optional(args []data.Value, i int) data.Value {
	if i < len(args) {
		return args[i]
	}
	return data.Value{}
}

// text reads an argument that must be TEXT. Passing a column where its name
// belongs is the usual slip, so the error shows the quotes.
func text(arg data.Value, what string) (string, error) {
	if arg.Type() != data.TextType {
		return "", fmt.Errorf("%s must be TEXT in single quotes, but got %s", what, data.Describe(arg))
	}
	return arg.String(), nil
}

// optionsText is the JSON of an options argument; NULL is no options.
func optionsText(arg data.Value) ([]byte, error) {
	if data.IsNumber(arg) || arg.Type() == data.BlobType && row.IsJSONB(arg.Bytes()) {
		return nil, fmt.Errorf(`options must be a JSON object as text, such as '{"max_depth": 3}' or json(…), but got %s`, data.Describe(arg))
	}
	return arg.Bytes(), nil
}

func parseOptions(arg data.Value, fields option.Fields) error {
	text, err := optionsText(arg)
	if err != nil {
		return err
	}
	return option.Parse(text, fields)
}

// trainingOptions reads the learner's options, and a function's extra ones.
func trainingOptions(arg data.Value, extra option.Fields) (options learn.Options, err error) {
	text, err := optionsText(arg)
	if err != nil {
		return options, err
	}
	return options, options.Parse(text, extra)
}

// classOption reads the option "class", which is NULL if it was left out.
func classOption(class json.RawMessage) (data.Value, error) {
	if class == nil {
		return data.Value{}, nil
	}
	fields, err := new(row.Parser).Parse(data.Text(`{"class":` + string(class) + `}`))
	if err != nil || fields[0].Form == row.Nested {
		return data.Value{}, errors.New(`option "class" must be a text or a number`)
	}
	return fields[0].Value, nil
}

func jsonResult(value any) (data.Value, error) {
	text, err := data.Marshal(value)
	return data.JSONText(text), err
}

func textResult(text string, err error) (data.Value, error) { return data.Text(text), err }

func integer[N int | int32](n N) data.Value { return data.Int(int64(n)) }

// textOrNull is NULL for no text.
func textOrNull(text string) data.Value {
	if text == "" {
		return data.Value{}
	}
	return data.Text(text)
}
