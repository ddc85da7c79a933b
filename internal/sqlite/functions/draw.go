package functions

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/picture"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/text"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/row"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/store"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// viewOptions choose the part of a model to draw.
type viewOptions struct {
	tree     *int
	maxDepth *int
}

func (o *viewOptions) fields() option.Fields {
	return option.Fields{"tree": &o.tree, "max_depth": &o.maxDepth}
}

func treeText(s *session, m *model.Model, args []value.Value) (value.Value, error) {
	var o viewOptions
	if err := parseOptions(optional(args, 0), o.fields()); err != nil {
		return value.Value{}, err
	}
	view, err := show.NewView(m, o.tree, o.maxDepth)
	if err != nil {
		return value.Value{}, err
	}
	return textResult(interruptibly(s, m, func() (string, error) { return text.Tree(view), nil }))
}

// ofPicture makes a scalar that takes the options of pictures.
func ofPicture(draw func(show.View) string) scalar {
	return ofModel(bothForms, func(s *session, m *store.Model, args []value.Value) (value.Value, error) {
		view, err := pictureView(s, m, optional(args, 0))
		if err != nil {
			return value.Value{}, err
		}
		return textResult(interruptibly(s, m.Full, func() (string, error) { return draw(view), nil }))
	})
}

func pictureView(s *session, m *store.Model, options value.Value) (view show.View, err error) {
	var o viewOptions
	var title string
	var class, litRow json.RawMessage
	fields := o.fields()
	fields["title"], fields["class"], fields["row"] = &title, &class, &litRow
	if err := parseOptions(options, fields); err != nil {
		return view, err
	}
	if view, err = show.NewView(m.Full, o.tree, o.maxDepth); err != nil {
		return view, err
	}
	view.Title = title
	if view.Class, err = shadingClass(m.Full, class); err != nil {
		return view, err
	}
	if err := s.newPredictor(m).light(&view, litRow); err != nil {
		return view, fmt.Errorf(`option "row": %w`, err)
	}
	return view, nil
}

func shadingClass(m *model.Model, text json.RawMessage) (int, error) {
	class, err := classOption(text)
	switch {
	case err != nil || value.IsNull(class):
		return model.None, err
	case !m.Kind.KnowsLabels() && !m.IsRegression():
		return model.None, errors.New(`option "class" needs the counts of classes, which a boosted tree lacks; use tree_dependence or tree_report`)
	}
	return m.FindClass(class)
}

// light marks where an option's row ends, if there is a row.
func (p *predictor) light(view *show.View, object json.RawMessage) (err error) {
	var quoted *string // SQL makes a string of JSON that has passed through a column
	if object == nil || json.Unmarshal(object, &quoted) == nil && quoted == nil {
		return nil
	} else if object[0] == '"' {
		object = []byte(*quoted)
	}
	if p.fields, err = new(row.Parser).Parse(value.TextBytes(object)); err != nil {
		return err
	}
	if err := p.predict((*predict.Model).Bind); err != nil {
		return err
	}
	tree := p.Trees[view.Number]
	if view.Lit = tree.Node(tree.Reach(p.encoded)); view.Card != nil {
		view.Met = view.Card.Met(p.encoded)
	}
	return nil
}

func treeRegions(s *session, m *model.Model, args []value.Value) (value.Value, error) {
	x, xErr := textArg(args[0], "the name of the x feature")
	y, yErr := textArg(args[1], "the name of the y feature")
	if err := cmp.Or(xErr, yErr); err != nil {
		return value.Value{}, err
	}
	if value.IsNull(optional(args, 2)) {
		return textResult(picture.Regions(m, x, y, nil))
	}
	return textResult(withSourceFor(s, m.Header, args[2], func(src *source) (string, error) { return picture.Regions(m, x, y, src) }))
}
