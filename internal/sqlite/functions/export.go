package functions

import (
	"encoding/json"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlgen"
)

func treeDNF(s *session, m *model.Model, args []data.Value) (data.Value, error) {
	class, err := m.FindClass(args[0])
	if err != nil {
		return data.Value{}, err
	}
	return textResult(interruptibly(s, m, func() (string, error) { return sqlgen.DNF(m, class) }))
}

func treeSQL(s *session, m *model.Model, args []data.Value) (data.Value, error) {
	var o sqlgen.SQLOptions
	var class json.RawMessage
	if err := parseOptions(optional(args, 0), option.Fields{"dialect": &o.Dialect, "output": &o.Output, "class": &class, "from": &o.From}); err != nil {
		return data.Value{}, err
	}
	var err error
	if o.Class, err = classOption(class); err != nil {
		return data.Value{}, err
	}
	return textResult(interruptibly(s, m, func() (string, error) { return sqlgen.SQL(m, o) }))
}
