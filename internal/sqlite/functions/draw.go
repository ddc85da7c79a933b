package functions

import (
	"cmp"
	"encoding/json"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/render"
	"github.com/sqlite-dtree/sqlite-dtree/internal/render/picture"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlgen"
)

// drawing makes a scalar that takes the drawing options.
func drawing(draw func(render.View) string) scalar {
	return ofModel(full, func(s *session, m *model.Model, args []data.Value) (data.Value, error) {
		var number int
		var maxDepth *int
		if err := parseOptions(optional(args, 0), option.Fields{"tree": &number, "max_depth": &maxDepth}); err != nil {
			return data.Value{}, err
		}
		view, err := render.NewView(m, number, maxDepth)
		if err != nil {
			return data.Value{}, err
		}
		return textResult(interruptibly(s, m, func() (string, error) { return draw(view), nil }))
	})
}

func treeRegions(s *session, m *model.Model, args []data.Value) (data.Value, error) {
	x, xErr := text(args[0], "the name of the x feature")
	y, yErr := text(args[1], "the name of the y feature")
	if err := cmp.Or(xErr, yErr); err != nil {
		return data.Value{}, err
	}
	if data.IsNull(optional(args, 2)) {
		return textResult(picture.Regions(m, x, y, nil))
	}
	return textResult(withSource(s, args[2], func(src *source) (string, error) { return picture.Regions(m, x, y, src) }))
}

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
