package id3

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A FeatureGain is how much one feature tells about the label.
type FeatureGain struct {
	Feature   string
	Kind      string  // "numeric", "categorical" or "date"
	Gain      float64 // in bits; for a regression, the fall in variance
	GainRatio float64 // NaN for a regression
	Threshold Value   // the best cut of a number or a date, or NULL
	Distinct  int     // values other than NULL
	Nulls     int
}

// gainOptions are the options that mean something without a tree.
var gainOptions = []string{"categorical", "cuts", "exclude", "features", "max_memory_mb", "missing", "numeric", "task", "threads", "weight"}

// FeatureGains ranks the features that training would use, as ID3 sees them at
// the root: a category with a branch for each value, a number at its best
// threshold. It takes the options that choose and read columns.
func FeatureGains(ctx context.Context, source Source, label string, options Options) ([]FeatureGain, error) {
	set, err := options.set()
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		if !slices.Contains(gainOptions, key) {
			return nil, fmt.Errorf("option %q is for training a tree; the options here are %q", key, gainOptions)
		}
	}
	options.Algorithm = plainID3
	l, err := newLearner(ctx, source, label, options)
	if err != nil {
		return nil, err
	}
	work.Warn(ctx, l.table.Warnings)
	return work.Supervise(ctx, l.featureGains)
}

func (l *learner) featureGains(ctx context.Context) ([]FeatureGain, error) {
	if l.needsContentOrder() {
		l.orderByContent()
	}
	r, err := l.newRecipe(ctx, nil, nil)
	if err != nil {
		return nil, err
	}
	tests, err := l.bestTests(ctx, l.rows, r.settings)
	if err != nil {
		return nil, err
	}

	gains := make([]FeatureGain, len(tests))
	err = work.Each(ctx, l.limits.Threads, len(tests), func(_, feature int) error {
		column, stump := l.table.Features[feature], newStump(tests[feature])
		worked := l.workOut(l.rows, column, stump)
		g := FeatureGain{Feature: column.Name, Kind: column.Kind.String(), Gain: worked.gain, Distinct: column.Distinct(), Nulls: column.Nulls()}
		if spread := info.Entropy(worked.supports); l.table.Classes == nil {
			g.GainRatio = math.NaN()
		} else if spread > 0 {
			g.GainRatio = min(1, g.Gain/spread)
		}
		if t, ok := stump.Threshold(0); ok {
			g.Threshold = column.Decode(t)
		}
		gains[feature] = g
		return nil
	})
	slices.SortStableFunc(gains, func(a, b FeatureGain) int { return cmp.Compare(data.Round(b.Gain, 12), data.Round(a.Gain, 12)) })
	return gains, err
}

func (l *learner) bestTests(ctx context.Context, rows []int32, settings grow.Settings) ([][]tree.Condition, error) {
	sample, err := grow.Sort(ctx, l.table, rows, l.limits.Threads)
	if err != nil {
		return nil, err
	}
	return grow.BestTests(ctx, sample, settings)
}
