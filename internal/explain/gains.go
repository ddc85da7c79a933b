package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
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
var gainOptions = []string{"categorical", "cuts", "exclude", "features", "max_memory_mb", "missing", "nulls", "numeric", "task", "threads", "weight"}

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
	trials, err := w.trials(ctx, w.allRows())
	if err != nil {
		return nil, err
	}
	gains := make([]FeatureGain, len(trials))
	err = work.Each(ctx, w.Limits.Threads, len(trials), func(_, feature int) error {
		column, trial := w.Table.Features[feature], trials[feature]
		trial.Feature = feature
		worked := w.workOut(w.allRows(), trial)
		gains[feature] = FeatureGain{
			Feature: column.Name, Kind: column.Kind.String(), Gain: worked.gain, GainRatio: w.gainRatio(&worked),
			Threshold: w.threshold(&trial), Distinct: column.Distinct(), Nulls: column.Nulls(),
		}
		return nil
	})
	slices.SortStableFunc(gains, func(a, b FeatureGain) int { return cmp.Compare(data.Round(b.Gain, 12), data.Round(a.Gain, 12)) })
	return gains, err
}
