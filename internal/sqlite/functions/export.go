package functions

import (
	"encoding/json"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func treeDNF(s *session, m *model.Model, args []value.Value) (value.Value, error) {
	class, err := m.FindClass(args[0])
	if err != nil {
		return value.Value{}, err
	}
	return textResult(interruptibly(s, m, func() (string, error) { return sqlgen.DNF(m, class) }))
}

func treeSQL(s *session, m *model.Model, args []value.Value) (value.Value, error) {
	var o sqlgen.SQLOptions
	var class json.RawMessage
	if err := parseOptions(optional(args, 0), option.Fields{"dialect": &o.Dialect, "output": &o.Output, "class": &class, "from": &o.From}); err != nil {
		return value.Value{}, err
	}
	var err error
	if o.Class, err = classOption(class); err != nil {
		return value.Value{}, err
	}
	return textResult(interruptibly(s, m, func() (string, error) { return sqlgen.SQL(m, o) }))
}
