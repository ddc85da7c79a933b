package functions

import (
	"context"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/onnx"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/foreign"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func treeImport(s *session, args []value.Value) (value.Value, error) {
	var names foreign.Names
	fields := option.Fields{"label": &names.Label, "classes": &names.Classes, "features": &names.Features, "categories": &names.Categories,
		"missing": &names.Missing, "rounds": &names.Rounds}
	if err := parseOptions(optional(args, 1), fields); err != nil || value.IsNull(args[0]) {
		return value.Value{}, err
	}
	if value.IsNumber(args[0]) {
		return value.Value{}, fmt.Errorf("the first argument must be the content of a model's file, but got %s", value.Describe(args[0]))
	}
	// An interrupted import goes on unseen for a moment, after SQLite has taken its argument back.
	file := slices.Clone(args[0].Bytes()[:min(len(args[0].Bytes()), foreign.MostBytes+1)])
	m, err := work.Supervise(s.context(), func(context.Context) (*model.Model, error) { return foreign.Import(file, names) })
	if err != nil {
		return value.Value{}, err
	}
	for _, warning := range m.Report.Warnings {
		s.warn(warning)
	}
	return blobResult(interruptibly(s, m, m.Encode))
}

func treeONNX(s *session, m *model.Model, _ []value.Value) (value.Value, error) {
	return blobResult(interruptibly(s, m, func() ([]byte, error) { return onnx.Model(m, Version) }))
}

func blobResult(bytes []byte, err error) (value.Value, error) { return value.Blob(bytes), err }
