package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/sqlite-dtree/sqlite-dtree/internal/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"
)

// A table is trained on in the first of three ways that fits: exactly, from bins in
// memory, and from bins on file. The last two give the same bytes.

// canBin reports whether the learner can work from bins on file.
func (o *Options) canBin() bool {
	return o.Algorithm != forest && o.Algorithm != optimalTree && o.Nulls != shareNulls
}

func (j *Job) newSpace() *spill.Space {
	const mostBytes = 1 << 20 // larger blocks leave the processor's cache
	return &spill.Space{BlockBytes: int(j.Limits.Memory.Part(64, mostBytes))}
}

// trainWithin trains a job that has only been read. Without a space there is one way.
func (j *Job) trainWithin(ctx context.Context, space *spill.Space) (m *model.Model, err error) {
	if space == nil {
		return j.train(ctx)
	}
	attempt := func(bins *int, moreBytes int64) (isDone bool) {
		own := *j
		own.Options.Bins, own.bytes = bins, moreBytes
		m, err = own.train(ctx)
		_, isRefused := errors.AsType[budget.Refusal](err)
		// Where the table is small, it is the model that does not fit.
		isDone = !isRefused || j.Limits.Memory.Fits(20*j.Table.Bytes)
		if !isDone {
			runtime.GC() // so that the next attempt reuses this one's memory
		}
		return isDone
	}
	isBoosted, bins := j.Options.Algorithm == boosted, cmp.Or(j.Options.Bins, new(usualBins))
	if j.Table.Space == nil && j.Options.Bins == nil && !isBoosted && attempt(nil, data.SortedBytes(j.Table.Len(), len(j.Table.Features)+1)) {
		return m, err
	}
	if j.Table.Space != nil || !attempt(bins, 0) {
		if j.Table.Space == nil {
			j.Table.Spill(space)
		}
		attempt(bins, 0)
	}
	switch {
	case err != nil || j.Options.Bins != nil:
	case !isBoosted:
		m.Report.Warnings = append(m.Report.Warnings, binnedWarning(*bins))
	case j.Table.Space != nil:
		m.Report.Notes = []string{`The table does not fit in memory, so boosting worked from a temporary file. The model is the same, but with more "max_memory_mb" it would be quicker.`}
	}
	return m, err
}

func binnedWarning(bins int) string {
	return fmt.Sprintf(`The exact tree does not fit in memory, so numbers were cut into at most %d intervals. "bins": %[1]d gives this tree on any machine, without this warning.`, bins)
}
