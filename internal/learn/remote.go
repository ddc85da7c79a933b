package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/pushdown"
	"github.com/sqlite-dtree/sqlite-dtree/internal/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// The values of the option "fetch", which says what may come from a remote source.
const (
	FetchAuto = "auto"
	FetchAll  = "all"
	FetchNone = "none"
)

// CheckFetch refuses any other value.
func CheckFetch(fetch string) error {
	return option.OneOf("fetch", fetch, FetchAuto, FetchAll, FetchNone)
}

// remoteBins is fewer than usual, as each is a row of the engine's answers.
const remoteBins = 64

// TrainRemote is Train for a source whose engine may do the counting.
func TrainRemote(ctx context.Context, source *remote.Source, label string, options Options, fetch string) (*model.Model, error) {
	j, err := newJob(options)
	if err != nil {
		return nil, err
	}
	canCount := options.canBin() && options.Algorithm != boosted
	if fetch == FetchNone && !canCount {
		return nil, errors.New(`with "fetch": "none" the engine can only grow a single greedy tree, without "nulls": "share"; leave one out`)
	}
	if fetch == FetchNone || fetch != FetchAll && canCount && source.CountsQuickly() {
		m, err := work.Supervise(ctx, func(ctx context.Context) (*model.Model, error) {
			return j.trainThere(ctx, source, label, fetch != FetchNone)
		})
		if _, isUncountable := errors.AsType[pushdown.Uncountable](err); !isUncountable || fetch == FetchNone {
			return m, err
		}
	}
	return Train(ctx, source, label, options)
}

func (j *Job) trainThere(ctx context.Context, source *remote.Source, label string, mayFetch bool) (m *model.Model, err error) {
	if mayFetch {
		if err := j.checkTooLarge(ctx, source, label); err != nil {
			return nil, err
		}
	}
	j.Options.Bins = cmp.Or(j.Options.Bins, new(remoteBins))
	if j.away, err = pushdown.Open(ctx, source, j.choices(label), *j.Options.Bins); err != nil {
		return nil, err
	}
	if j.Table, j.away.MayFetch = j.away.Table, mayFetch; len(j.Table.Features) == 0 {
		return nil, errNoFeatures
	}
	if m, err = j.train(ctx); err == nil && mayFetch {
		m.Report.Warnings = append(m.Report.Warnings, fmt.Sprintf(
			`The table does not fit in memory, so its engine counted it, with numbers cut into at most %d intervals. "fetch": "none" has it do so on any machine, without this warning.`, *j.Options.Bins))
	}
	return m, err
}

// checkTooLarge refuses to count there what could be read into memory here.
func (j *Job) checkTooLarge(ctx context.Context, source *remote.Source, label string) error {
	outline, err := data.NewOutline(source, j.choices(label))
	if err != nil {
		return err
	}
	work.Phase(ctx, "counting the rows")
	var rows int
	err = source.Query(ctx, "SELECT count(*) FROM "+source.From(), func(row []data.Value) error {
		rows = int(row[0].Int())
		return nil
	})
	columns := len(outline.Features) + 1
	if err == nil && j.Limits.Memory.Fits(data.TrainingBytes(rows, columns)-data.SortedBytes(rows, columns)) {
		return pushdown.Uncountable("the table fits in memory")
	}
	return err
}
