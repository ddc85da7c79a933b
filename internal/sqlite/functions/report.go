package functions

import (
	"encoding/json"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/report"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func treeReport(s *session, args []value.Value) (value.Value, error) {
	if value.IsNull(args[0]) {
		return value.Value{}, nil
	}
	m, err := bothForms(s, args[0])
	if err != nil {
		return value.Value{}, err
	}
	r := report.Request{Model: m.Full, Compact: m.Compact}
	var class json.RawMessage
	if err := parseOptions(optional(args, 2), option.Fields{"title": &r.Title, "class": &class, "folds": &r.Folds}); err != nil {
		return value.Value{}, err
	}
	if r.Class, err = classOption(class); err != nil {
		return value.Value{}, err
	}
	if args[0].Type() == value.TextType {
		r.Name = args[0].String()
	}
	// A query is not named, as it may hold rows.
	if r.Table, err = withSource(s, args[1], func(src *source) (string, error) { return src.table, nil }); err != nil {
		return value.Value{}, err
	}
	r.Read = func(read func(stream.Source) error) error {
		_, err := withSourceFor(s, m.Full.Header, args[1], func(src *source) (struct{}, error) { return struct{}{}, read(src) })
		return err
	}
	return textResult(report.HTML(s.context(), r))
}
