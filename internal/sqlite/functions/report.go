package functions

import (
	"encoding/json"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/report"
)

func treeReport(s *session, args []data.Value) (data.Value, error) {
	if data.IsNull(args[0]) {
		return data.Value{}, nil
	}
	m, err := bothForms(s, args[0])
	if err != nil {
		return data.Value{}, err
	}
	r := report.Request{Model: m.Full, Compact: m.Compact}
	var class json.RawMessage
	if err := parseOptions(optional(args, 2), option.Fields{"title": &r.Title, "class": &class, "folds": &r.Folds}); err != nil {
		return data.Value{}, err
	}
	if r.Class, err = classOption(class); err != nil {
		return data.Value{}, err
	}
	if args[0].Type() == data.TextType {
		r.Name = args[0].String()
	}
	// A query is not named, as it may hold rows.
	if r.Table, err = withSource(s, args[1], func(src *source) (string, error) { return src.table, nil }); err != nil {
		return data.Value{}, err
	}
	r.Read = func(read func(data.Source) error) error {
		_, err := withSource(s, args[1], func(src *source) (struct{}, error) { return struct{}{}, read(src) })
		return err
	}
	return textResult(report.HTML(s.context(), r))
}
