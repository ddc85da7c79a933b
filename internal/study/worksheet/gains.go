package worksheet

import (
	"cmp"
	"context"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/features"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A FeatureGain is id3.FeatureGain.
type FeatureGain struct {
	Feature, Kind   string
	Gain, GainRatio float64
	Threshold       value.Value
	Distinct, Nulls int
}

// FeatureGains ranks the features as ID3 sees them at the root.
func FeatureGains(ctx context.Context, source stream.Source, label string, o options.Options) (gains []FeatureGain, warnings []string, err error) {
	if err := o.CheckReading(); err != nil {
		return nil, nil, err
	}
	o.Algorithm = options.ID3
	space, err := learn.NewSpace(&o)
	if err != nil {
		return nil, nil, err
	}
	defer space.Close()
	table, err := ingest.Read(ctx, space, source, learn.Choices(label, &o))
	if err != nil {
		return nil, nil, err
	}
	gains, err = work.Supervise(ctx, func(ctx context.Context) ([]FeatureGain, error) {
		rows, err := withDerived(ctx, space, table, &o)
		if err != nil {
			return nil, err
		}
		complete, err := o.CompleteFor(dataset.Measure(ctx, rows.Schema, rows), false)
		if err != nil {
			return nil, err
		}
		return newWorksheet(rows, space, complete).featureGains(ctx)
	})
	return gains, table.Warnings, err
}

// withDerived is the features that the options ask for. Statistics come from other rows, so their gains are fair.
func withDerived(ctx context.Context, space *spill.Space, read *ingest.Result, o *options.Options) (*dataset.Sample, error) {
	table, err := features.New(ctx, read, o, features.Settings{WantsStatistics: true})
	if err != nil {
		return nil, err
	}
	if table.NeedsLabels() {
		if err := table.Sort(ctx, dataset.ByContent); err != nil {
			return nil, err
		}
	}
	offer, err := table.Derive(ctx)
	if err != nil {
		return nil, err
	}
	return dataset.Exact(ctx, space, offer.Columns, learn.OrderFor(offer.Columns, o, false))
}

func (w *worksheet) featureGains(ctx context.Context) ([]FeatureGain, error) {
	trials, err := w.trials(ctx, w.allRows())
	if err != nil {
		return nil, err
	}
	gains := make([]FeatureGain, len(trials))
	err = work.Each(ctx, w.Threads, len(trials), func(_, feature int) error {
		column, trial := w.Columns[feature], trials[feature]
		trial.Feature = feature
		worked := w.workOut(w.allRows(), trial)
		gains[feature] = FeatureGain{
			Feature: column.Name, Kind: column.Kind.String(), Gain: worked.gain, GainRatio: w.gainRatio(&worked),
			Threshold: w.threshold(&trial), Distinct: column.Distinct(), Nulls: column.Nulls(),
		}
		return nil
	})
	slices.SortStableFunc(gains, func(a, b FeatureGain) int { return cmp.Compare(value.Round(b.Gain, 12), value.Round(a.Gain, 12)) })
	return gains, err
}
