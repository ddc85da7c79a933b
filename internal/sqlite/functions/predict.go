package functions

import (
	"errors"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/render/nodes"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/row"
)

func treePredict(p *predictor, _ []data.Value) (data.Value, error) { return p.vote.Value(), nil }

func treeProba(p *predictor, args []data.Value) (data.Value, error) {
	if err := p.CheckClasses(); err != nil {
		return data.Value{}, err
	}
	if len(args) == 0 {
		shares := make([]model.Count, len(p.Label.Categories))
		for class := range shares {
			shares[class] = model.Count{Class: int32(class), Support: p.vote.Share(class)}
		}
		return data.JSONText(nodes.ByClass(p.ClassKeys(), shares)), nil
	}
	if data.IsNull(args[0]) {
		return data.Value{}, nil
	}
	class, err := p.FindClass(args[0])
	if err != nil {
		return data.Value{}, err
	}
	return data.Float(p.vote.Share(class)), nil
}

func treeRow(*session) host.Scalar {
	var packed []byte
	return func(args []data.Value) (result data.Value, err error) {
		packed, err = row.Pack(packed[:0], args)
		return data.Blob(packed), err
	}
}

func errNested(name []byte) error {
	return errors.New("the key " + data.Describe(data.TextBytes(name)) + " holds an object or an array; give it a number, a text or null")
}
