package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// OptionsOf trains a model's like on just its features, whatever other columns a source has.
func OptionsOf(h *model.Header) (o Options, err error) {
	if err := o.UnmarshalJSON(h.Report.Options); err != nil {
		return o, fmt.Errorf("the model's own options cannot be read: %w", err)
	}
	o.Features, o.Exclude, o.Task = h.FeatureNames(), nil, h.Task()
	features := data.NewNames("", o.Features)
	isLeftOut := func(name string) bool { return features.Index(name) < 0 }
	o.Categorical, o.Numeric = slices.DeleteFunc(o.Categorical, isLeftOut), slices.DeleteFunc(o.Numeric, isLeftOut)
	return o, nil
}

// Reload reads a source as a model read its training rows.
func Reload(ctx context.Context, h *model.Header, source data.Source) (j *Job, err error) {
	j = &Job{labelScale: h.Scale, Limits: data.MachineLimits()}
	if j.Options, err = OptionsOf(h); err != nil {
		return nil, err
	}
	if j.Table, err = data.ReadAs(ctx, source, &h.Label, h.Features, j.Options.Weight, j.Limits); err != nil {
		return nil, err
	}
	if err := j.orderByContent(ctx); err != nil {
		return nil, err
	}
	j.bytes = j.Table.Bytes
	j.weighRows(ctx)
	j.weighing.ClassWeights = h.ClassWeights
	return j, j.Reserve(j.groupingBytes())
}
