package functions

import (
	"context"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext/internal/store"
)

// learn calls a learner with the arguments source, label and options.
func learn[T any](s *session, args []data.Value, extra option.Fields,
	learner func(context.Context, id3.Source, string, id3.Options) (T, error),
) (result T, err error) {
	label, err := text(args[1], "the label's name")
	if err != nil {
		return result, err
	}
	options, err := trainingOptions(optional(args, 2), extra)
	if err != nil {
		return result, err
	}
	return withSource(s, args[0], func(src *source) (T, error) { return learner(s.context(), src, label, options) })
}

func treeTrain(s *session, args []data.Value) (data.Value, error) {
	if err := s.checkMayStore(args[0]); err != nil {
		return data.Value{}, err
	}
	trained, err := learn(s, args[1:], nil, id3.Train)
	if err != nil {
		return data.Value{}, err
	}
	m, err := work.Supervise(s.context(), func(ctx context.Context) (*store.Model, error) {
		work.Phase(ctx, "storing")
		stored, err := trained.MarshalBinary()
		if trained = nil; err != nil {
			return nil, err
		}
		return store.Decode(stored)
	})
	if err != nil {
		return data.Value{}, err
	}
	return s.save(args[0], m, args[1])
}

func treeSave(s *session, args []data.Value) (data.Value, error) {
	if err := s.checkMayStore(args[0]); err != nil || data.IsNull(args[1]) {
		return data.Value{}, err
	}
	m, err := s.model(args[1])
	if err != nil {
		return data.Value{}, err
	}
	return s.save(args[0], m, data.Value{})
}

const maxNameBytes = 1000

func (s *session) checkMayStore(name data.Value) error {
	if _, err := text(name, "the model's name"); err != nil {
		return err
	}
	if size := len(name.Bytes()); size == 0 || size > maxNameBytes {
		return fmt.Errorf("the model's name must have from 1 to %d bytes, but has %d", maxNameBytes, size)
	}
	return s.checkMayWrite()
}

func (s *session) save(name data.Value, m *store.Model, source data.Value) (data.Value, error) {
	s.stores++
	summary := m.Summary()
	version, err := store.Save(s.conn, name, m, summary, source)
	if err != nil {
		return data.Value{}, err
	}
	return jsonResult(struct {
		Name    data.Value `json:"name"`
		Version int64      `json:"version"`
		tree.Summary
	}{name, version, summary})
}

func treeInit(s *session, _ []data.Value) (data.Value, error) {
	if err := s.checkMayWrite(); err != nil {
		return data.Value{}, err
	}
	return textResult(store.Init(s.conn))
}

func treeVersion(*session, []data.Value) (data.Value, error) { return data.Text(Version), nil }
