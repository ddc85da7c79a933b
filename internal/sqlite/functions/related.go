package functions

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/related"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/survey"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

var errRemoteRelated = errors.New("related tables are only followed within SQLite; copy the source and its tables there first")

// each implements related.Database.
func (s *session) each(sql string, visit func(row []value.Value) error) error {
	stmt, _, err := s.prepareSource(sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	s.nesting++
	defer func() { s.nesting-- }()
	for {
		row, err := stmt.Next()
		if err == io.EOF {
			return nil
		} else if err == nil {
			err = visit(row)
		}
		if err != nil {
			return err
		}
	}
}

// widen adds the features of a plan.
func (src *source) widen(plan *related.Plan, limits budget.Limits) *related.Source {
	wide := related.Widen(src.context(), src.Relation, plan, src.each, limits)
	src.Relation = wide
	return wide
}

// relate widens a source that is to be learnt from, if the options say so.
func (src *source) relate(label string, o *options.Options) (plan *related.Plan, warnings []string, err error) {
	if o.Related == nil {
		return nil, nil, nil
	} else if src.local == nil {
		return nil, nil, errRemoteRelated
	} else if _, err := stream.NamesOf(src).Find(label); err != nil {
		return nil, nil, err
	}
	tables, err := o.RelatedTables()
	if err != nil {
		return nil, nil, err
	}
	r := survey.Request{
		From: src.local.from, Columns: src.local.columns, Tables: tables,
		Label: label, Weight: o.Weight, Time: o.Time, Exclude: o.Exclude, Missing: o.Missing,
	}
	for column, name := range r.Columns {
		_, table, origin := src.local.stmt.Origin(column)
		r.Origins = append(r.Origins, survey.Origin{Table: cmp.Or(table, src.table), Column: cmp.Or(origin, name)})
	}
	if plan, warnings, err = survey.Plan(src.context(), src.each, r); err != nil {
		return nil, nil, err
	}
	limits := budget.MachineLimits()
	limits.Threads, limits.Memory = min(limits.Threads, cmp.Or(o.Threads, limits.Threads)), budget.New(o.MaxMemoryMB)
	return plan, warnings, src.widen(plan, limits).ChooseWindows()
}

// openFor prepares to read a source argument with any related features of a model. The caller must close it.
func (s *session) openFor(h *model.Header, arg value.Value) (*source, error) {
	src, err := s.openSource(arg)
	if err == nil && h.Related != nil {
		src.widen(h.Related, budget.MachineLimits())
	}
	return src, err
}

// withSourceFor is openFor for work that is done when body returns.
func withSourceFor[T any](s *session, h *model.Header, arg value.Value, body func(*source) (T, error)) (result T, err error) {
	src, err := s.openFor(h, arg)
	if err != nil {
		return result, err
	}
	defer src.Close()
	return body(src)
}

func treeFeatures(s *session, m *predict.Model, args []value.Value) (value.Value, error) {
	return textResult(withSource(s, args[0], func(src *source) (string, error) {
		if src.local == nil {
			return "", errRemoteRelated
		}
		plan, columns, needed := cmp.Or(m.Related, &related.Plan{}), stream.NamesOf(src), []string{}
		for _, feature := range slices.Concat(m.Tested, m.Ranges.Tested()) {
			needed = append(needed, m.ColumnName(feature))
		}
		features := slices.DeleteFunc(plan.Lacking(columns), func(f related.Feature) bool { return !slices.Contains(needed, f.Name) })
		return sqlgen.Related(plan, features, src.local.plainFrom()), plan.CheckSource(columns, features)
	}))
}
