package functions

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/explain"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/row"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/store"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A predictor takes row arguments through one model.
type predictor struct {
	*predict.Model
	held    *store.Model
	vote    *predict.Vote
	encoded []float64     // the last row
	fields  []row.Field   // of the last row
	values  []value.Value // of those that binding wants
	keys    []string      // that binding was made for; the next row mostly has the same
	names   stream.Names
	binding *schema.Binding

	session   *session
	explainer *explain.Explainer // once it has been needed
}

func (s *session) newPredictor(m *store.Model) *predictor {
	return &predictor{Model: m.Compact, held: m, vote: m.Compact.NewVote(), encoded: make([]float64, len(m.Compact.Features)), session: s}
}

// ofRow makes a scalar whose first arguments are a model and a row, and which
// gives NULL if either is NULL. Its body finds the row already predicted.
func ofRow(forms store.Form, body rowBody) scalar {
	return ofBoundRow(forms, (*predict.Model).Bind, body)
}

// ofRowWithRanges is ofRow for a body that asks for quantiles.
func ofRowWithRanges(body rowBody) scalar {
	return ofBoundRow(store.Compact, (*predict.Model).BindForRanges, body)
}

type (
	rowBody func(p *predictor, args []value.Value) (value.Value, error)
	binder  func(*predict.Model, stream.Names) (*schema.Binding, error)
)

func ofBoundRow(forms store.Form, bind binder, body rowBody) scalar {
	return func(s *session) host.Scalar {
		known := predictors{session: s, forms: forms}
		var parser row.Parser
		return func(args []value.Value) (value.Value, error) {
			if value.IsNull(args[0]) || value.IsNull(args[1]) {
				return value.Value{}, nil
			}
			p, err := known.find(args[0])
			if err != nil {
				return value.Value{}, err
			}
			if p.fields, err = parser.Parse(args[1]); err != nil {
				return value.Value{}, err
			}
			if err := p.predict(bind); err != nil {
				return value.Value{}, err
			}
			return body(p, args[2:])
		}
	}
}

func (p *predictor) predict(bind binder) (err error) {
	if !p.hasSameKeys() {
		p.keys = p.keys[:0]
		for _, field := range p.fields {
			p.keys = append(p.keys, string(field.Name))
		}
		p.names = stream.NewNames("the row", p.keys)
		if p.binding, err = bind(p.Model, p.names); err != nil {
			p.binding = nil
			return err
		}
	}
	p.values = p.values[:0]
	for i, column := range p.binding.Columns {
		switch field := &p.fields[column]; field.Form {
		case row.Plain:
			p.values = append(p.values, field.Value)
		case row.Bool:
			p.values = append(p.values, p.Features[p.binding.Features[i]].Bool(field.Value.Int() == 1))
		case row.Nested:
			if !p.binding.IsHint(i) {
				return errNested(field.Name)
			}
			p.values = append(p.values, value.Value{})
		}
	}
	if err := p.binding.Encode(p.values, p.encoded); err != nil {
		return err
	}
	p.vote.Predict(p.encoded)
	return nil
}

func (p *predictor) hasSameKeys() bool {
	if p.binding == nil || len(p.keys) != len(p.fields) {
		return false
	}
	for i, key := range p.keys {
		if key != string(p.fields[i].Name) {
			return false
		}
	}
	return true
}

// predictors are the models that one run of a statement has used, so that each
// is looked up and checked once, not for every row.
type predictors struct {
	*session
	forms       store.Form
	byName      map[string]*predictor
	byKey       map[store.Key]*predictor
	bytes       int
	changesSeen int
}

// A BLOB up to this size is compared whole for every row. A larger one is
// checked whole once in a statement, and known by its digest after that.
const comparedEveryRow = 4 << 10

func (ps *predictors) find(arg value.Value) (*predictor, error) {
	if ps.changesSeen != ps.changes {
		ps.byName, ps.changesSeen = nil, ps.changes
	}
	content := arg.Bytes()
	if arg.Type() == value.TextType {
		if p := ps.byName[string(content)]; p != nil {
			return p, nil
		}
	} else if p := ps.byKey[store.KeyOf(content, len(content))]; p != nil && (len(content) > comparedEveryRow || p.held.StartsAs(content)) {
		return p, nil
	}

	m, err := ps.model(arg, ps.forms)
	if err != nil {
		return nil, err
	}
	if ps.byName == nil || ps.bytes > 2*store.CacheBytes && len(ps.byName)+len(ps.byKey) > 8 {
		ps.byName, ps.byKey, ps.bytes = map[string]*predictor{}, map[store.Key]*predictor{}, 0
	}
	p := ps.newPredictor(m)
	ps.bytes += m.Bytes()
	if arg.Type() == value.TextType {
		ps.byName[string(content)] = p
	} else {
		ps.byKey[store.KeyOf(content, len(content))] = p
	}
	return p, nil
}
