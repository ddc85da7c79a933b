package functions

import (
	"bytes"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext/internal/host"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext/internal/row"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext/internal/store"
)

// A predictor takes row arguments through one model.
type predictor struct {
	*store.Model
	vote    *tree.Vote
	fields  []row.Field // of the last row
	keys    []string    // that binding was made for; the next row mostly has the same
	binding *tree.Binding
}

// ofRow makes a scalar whose first arguments are a model and a row, and which
// gives NULL if either is NULL. Its body finds the row already predicted.
func ofRow(body func(p *predictor, args []data.Value) (data.Value, error)) scalar {
	return func(s *session) host.Scalar {
		known := predictors{session: s}
		var parser row.Parser
		return func(args []data.Value) (data.Value, error) {
			if data.IsNull(args[0]) || data.IsNull(args[1]) {
				return data.Value{}, nil
			}
			p, err := known.find(args[0])
			if err != nil {
				return data.Value{}, err
			}
			if p.fields, err = parser.Parse(args[1]); err != nil {
				return data.Value{}, err
			}
			if err := p.predict(); err != nil {
				return data.Value{}, err
			}
			return body(p, args[2:])
		}
	}
}

func (p *predictor) predict() (err error) {
	if !p.hasSameKeys() {
		p.keys = p.keys[:0]
		for _, field := range p.fields {
			p.keys = append(p.keys, string(field.Name))
		}
		if p.binding, err = p.Bind(data.NewNames("the row", p.keys)); err != nil {
			p.binding = nil
			return err
		}
	}
	for i, feature := range p.binding.Features {
		switch f, field := &p.Features[feature], &p.fields[p.binding.Columns[i]]; field.Form {
		case row.Plain:
			p.binding.Row[feature], err = f.EncodeAt(&field.Value)
		case row.Bool:
			p.binding.Row[feature], err = f.EncodeBool(field.Value.Int() == 1)
		case row.Nested:
			err = errNested(field.Name)
		}
		if err != nil {
			return err
		}
	}
	p.vote.Predict(p.binding.Row)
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
	byName     map[string]*predictor
	byKey      map[store.Key]*predictor
	bytes      int
	storesSeen int
}

const (
	mostPredictorBytes = 256 << 20

	// A BLOB up to this size is compared whole for every row. A larger one is
	// compared whole once in a statement, and known by its digest after that.
	comparedEveryRow = 4 << 10
)

func (ps *predictors) find(arg data.Value) (*predictor, error) {
	if ps.storesSeen != ps.stores {
		ps.byName, ps.storesSeen = nil, ps.stores
	}
	content := arg.Bytes()
	if arg.Type() == data.TextType {
		if p := ps.byName[string(content)]; p != nil {
			return p, nil
		}
	} else if p := ps.byKey[store.KeyOf(content, len(content))]; p != nil && (len(content) > comparedEveryRow || bytes.Equal(content, p.Stored)) {
		return p, nil
	}

	m, err := ps.model(arg)
	if err != nil {
		return nil, err
	}
	if ps.byName == nil || ps.bytes > mostPredictorBytes && len(ps.byName)+len(ps.byKey) > 8 {
		ps.byName, ps.byKey, ps.bytes = map[string]*predictor{}, map[store.Key]*predictor{}, 0
	}
	p := &predictor{Model: m, vote: m.NewVote()}
	if ps.bytes += m.Footprint(); arg.Type() == data.TextType {
		ps.byName[string(content)] = p
	} else {
		ps.byKey[store.KeyOf(content, len(content))] = p
	}
	return p, nil
}
