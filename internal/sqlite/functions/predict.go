package functions

import (
	"errors"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/render/nodes"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlgen"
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

func treeExplain(p *predictor, _ []data.Value) (data.Value, error) {
	type test struct {
		Feature   string     `json:"feature"`
		Value     data.Value `json:"value"`
		Condition string     `json:"condition"`
	}
	var e struct {
		Prediction data.Value `json:"prediction"`
		Confidence data.Value `json:"confidence"`
		Support    data.Value `json:"support"`
		Rule       string     `json:"rule"`
		Path       []test     `json:"path"`
		StoppedAt  string     `json:"stopped_at,omitempty"`
	}
	t, err := p.held.Full.Single()
	if err != nil {
		return data.Value{}, err
	}
	var region model.Region
	e.Path = []test{}
	for _, node := range t.Path(p.vote.Node()) {
		feature := int(t[t[node].Parent].Feature)
		e.Path = append(e.Path, test{p.Features[feature].Name, p.valueOf(feature), sqlgen.Branch(p.held.Full, t, node)})
		region = region.Narrow(t, node)
	}
	reached := &t[p.vote.Node()]
	e.Prediction, e.Confidence, e.Support = p.vote.Value(), data.Float(p.Confidence(reached)), data.Float(reached.Support)
	e.Rule = sqlgen.Rule(p.held.Full, region)
	if !reached.IsLeaf() {
		e.StoppedAt = p.Features[reached.Feature].Name
	}
	return jsonResult(e)
}

// valueOf is what the last row gave for a feature.
func (p *predictor) valueOf(feature int) data.Value {
	if i := slices.Index(p.binding.Features, feature); i >= 0 {
		return p.fields[p.binding.Columns[i]].Value
	}
	return data.Value{}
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
