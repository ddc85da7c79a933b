package functions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/store"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A training is the arguments label and options, which follow a source.
type training struct {
	label   string
	options options.Options
	fetch   string
}

func trainingArgs(args []value.Value, extra option.Fields) (t training, err error) {
	if t.label, err = textArg(args[1], "the label's name"); err != nil {
		return t, err
	}
	fields := option.Fields{"fetch": &t.fetch}
	maps.Copy(fields, extra)
	t.options, err = trainingOptions(optional(args, 2), fields)
	return t, cmp.Or(err, learn.CheckFetch(t.fetch))
}

// withTraining calls a learner that reads the rows with the arguments source, label and options.
func withTraining[T any](s *session, args []value.Value, extra option.Fields,
	learner func(context.Context, *source, string, options.Options) (T, error),
) (result T, err error) {
	t, err := trainingArgs(args, extra)
	if err != nil {
		return result, err
	}
	return withSource(s, args[0], func(src *source) (T, error) {
		if src.remote != nil && t.fetch == learn.FetchNone {
			return result, errors.New(`this reads the rows, so it cannot go with "fetch": "none", which is for tree_train; judge a model where the rows are, with tree_sql`)
		}
		_, warnings, err := src.relate(t.label, &t.options)
		if err != nil {
			return result, err
		}
		s.warn(warnings...)
		return learner(s.context(), src, t.label, t.options)
	})
}

func treeTrain(s *session, args []value.Value) (value.Value, error) {
	if err := s.checkMayStore(args[0]); err != nil {
		return value.Value{}, err
	}
	t, err := trainingArgs(args[1:], nil)
	if err != nil {
		return value.Value{}, err
	}
	trained, err := withSource(s, args[1], func(src *source) (*model.Model, error) {
		plan, warnings, err := src.relate(t.label, &t.options)
		if err != nil {
			return nil, err
		} else if src.remote != nil && t.fetch == learn.FetchNone {
			return learn.TrainOnEngine(s.context(), src.remote, t.label, t.options)
		}
		m, err := learn.Train(s.context(), src, t.label, t.options)
		if err == nil && plan != nil {
			m.Relate(plan, warnings)
		}
		return m, err
	})
	if err != nil {
		return value.Value{}, err
	}
	s.warn(slices.Concat(trained.Report.Warnings, trained.Report.Notes)...)
	stored, err := work.Supervise(s.context(), func(ctx context.Context) ([]byte, error) {
		work.Phase(ctx, "storing")
		return trained.Encode()
	})
	if err != nil {
		return value.Value{}, err
	}
	return s.save(args[0], stored, args[1], trained.Report.Notes...)
}

func treeSave(s *session, args []value.Value) (value.Value, error) {
	err := s.checkMayStore(args[0])
	if err != nil || value.IsNull(args[1]) {
		return value.Value{}, err
	}
	stored := args[1].Bytes()
	if args[1].Type() == value.TextType {
		stored, err = store.Read(s.conn, args[1])
	} else if args[1].Type() != value.BlobType {
		err = errNoModel(args[1])
	}
	if err != nil {
		return value.Value{}, err
	}
	return s.save(args[0], stored, value.Value{})
}

const maxNameBytes = 1000

func (s *session) checkMayStore(name value.Value) error {
	if _, err := textArg(name, "the model's name"); err != nil {
		return err
	}
	if size := len(name.Bytes()); size == 0 || size > maxNameBytes {
		return fmt.Errorf("the model's name must have from 1 to %d bytes, but has %d", maxNameBytes, size)
	}
	if err := s.checkMayWrite(); err != nil {
		return err
	}
	return store.CheckWritable(s.conn)
}

// save checks a model, so that nothing is stored that could not be read again.
func (s *session) save(name value.Value, stored []byte, source value.Value, notes ...string) (value.Value, error) {
	summary, err := model.Summarise(stored)
	if err != nil {
		return value.Value{}, err
	}
	replaced, replaces := store.Replaced(s.conn, name)
	version, isChanged, err := store.Save(s.conn, name, stored, summary, source)
	if err != nil {
		return value.Value{}, err
	}
	if isChanged {
		s.changes++
	}
	if replaces {
		warnings := newlyNeeded(replaced.Needed, summary.Needed)
		s.warn(warnings...)
		notes = append(notes, warnings...)
	}
	summary.Warnings = append(summary.Warnings, notes...)
	return jsonResult(struct {
		Name    value.Value `json:"name"`
		Version int64       `json:"version"`
		model.Summary
	}{name, version, summary})
}

// newlyNeeded warns of the features that rows for the replaced model could lack.
func newlyNeeded(before, now []string) []string {
	names := stream.NewNames("", before)
	added := slices.DeleteFunc(slices.Clone(now), func(name string) bool { return names.Index(name) >= 0 })
	if len(added) == 0 {
		return nil
	}
	return []string{fmt.Sprintf(`The model tests %s, which the one that it replaces did not. A query, view or trigger that does not pass that will now fail; add it there, or list it in "exclude".`,
		suggest.List(added))}
}

func treeInit(s *session, _ []value.Value) (value.Value, error) {
	if err := s.checkMayWrite(); err != nil {
		return value.Value{}, err
	}
	return textResult(store.Init(s.conn))
}

func treeVersion(*session, []value.Value) (value.Value, error) { return value.Text(Version), nil }
