package functions

import (
	"errors"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/nodes"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/row"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func treePredict(p *predictor, _ []value.Value) (value.Value, error) { return p.vote.Value(), nil }

func treeProba(p *predictor, args []value.Value) (value.Value, error) {
	if err := p.CheckClasses(); err != nil {
		return value.Value{}, err
	}
	if len(args) == 0 {
		shares := make([]model.Count, len(p.Label.Categories))
		for class := range shares {
			shares[class] = model.Count{Class: int32(class), Support: p.vote.Share(class)}
		}
		return value.JSONText(nodes.ByClass(p.ClassKeys(), shares)), nil
	}
	if value.IsNull(args[0]) {
		return value.Value{}, nil
	}
	class, err := p.FindClass(args[0])
	if err != nil {
		return value.Value{}, err
	}
	return value.Float(p.vote.Share(class)), nil
}

func treeQuantile(p *predictor, args []value.Value) (value.Value, error) {
	if err := p.CheckRanges(); err != nil || value.IsNull(args[0]) {
		return value.Value{}, err
	}
	chance, err := chanceArg(args[0], "q", "0.9")
	if err != nil {
		return value.Value{}, err
	}
	return value.Float(p.vote.Quantile(chance)), nil
}

func treeRow(*session) host.Scalar {
	var packed []byte
	return func(args []value.Value) (result value.Value, err error) {
		packed, err = row.Pack(packed[:0], args)
		return value.Blob(packed), err
	}
}

func errNested(name []byte) error {
	return errors.New("the key " + value.Describe(value.TextBytes(name)) + " holds an object or an array; give it a number, a text or null")
}
