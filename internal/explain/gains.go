package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// A FeatureGain is id3.FeatureGain.
type FeatureGain struct {
	Feature, Kind   string
	Gain, GainRatio float64
	Threshold       data.Value
	Distinct, Nulls int
}

// gainOptions are the options that mean something without a tree.
var gainOptions = []string{"categorical", "cuts", "exclude", "features", "max_memory_mb", "missing", "numeric", "task", "threads", "weight"}

// FeatureGains ranks the features as ID3 sees them at the root.
func FeatureGains(ctx context.Context, source data.Source, label string, options learn.Options) (gains []FeatureGain, warnings []string, err error) {
	set, err := options.Set()
	if err != nil {
		return nil, nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		if !slices.Contains(gainOptions, key) {
			return nil, nil, fmt.Errorf("option %q is for training a tree; the options here are %q", key, gainOptions)
		}
	}
	options.Algorithm = learn.ID3
	job, err := learn.Load(ctx, source, label, options)
	if err != nil {
		return nil, nil, err
	}
	gains, err = work.Supervise(ctx, newWorksheet(job).featureGains)
	return gains, job.Table.Warnings, err
}

func (w *worksheet) featureGains(ctx context.Context) ([]FeatureGain, error) {
	splits, err := w.bestSplits(ctx, w.Rows)
	if err != nil {
		return nil, err
	}
	gains := make([]FeatureGain, len(splits))
	err = work.Each(ctx, w.Limits.Threads, len(splits), func(_, feature int) error {
		column, branches := w.Table.Features[feature], splits[feature]
		worked := w.workOut(w.Rows, feature, branches)
		g := FeatureGain{Feature: column.Name, Kind: column.Kind.String(), Gain: worked.gain, Distinct: column.Distinct(), Nulls: column.Nulls()}
		if information := worked.splitInformation(); w.Table.Classes == nil {
			g.GainRatio = math.NaN()
		} else if information > 0 {
			g.GainRatio = min(1, g.Gain/information)
		}
		if len(branches) == 2 && model.IsCut(&branches[0], &branches[1]) {
			g.Threshold = column.Decode(branches[0].High)
		}
		gains[feature] = g
		return nil
	})
	slices.SortStableFunc(gains, func(a, b FeatureGain) int { return cmp.Compare(data.Round(b.Gain, 12), data.Round(a.Gain, 12)) })
	return gains, err
}
