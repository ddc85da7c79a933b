package grow

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// chooseTest is the choice of a split: the best test of each feature, and of
// those the one that the rule likes best.
func (d *divider) chooseTest(ctx context.Context, team []*worker, o *open) (split.Test, bool, error) {
	for _, w := range team {
		w.finder.Visit(&o.view)
	}
	switch {
	case d.Order != nil:
		return d.nextInOrder(ctx, team, o)
	case d.MaxFeatures > 0:
		return d.bestOfRandom(ctx, team, o)
	}
	test, found, err := d.bestOf(ctx, team, o, o.features)
	if !found && err == nil && d.Rule.PaysInFull() && o.depth+1 != d.MaxDepth {
		test, found = team[0].finder.Lookahead(d.candidates(o))
	}
	return test, found, err
}

func (d *divider) bestOf(ctx context.Context, team []*worker, o *open, features []int) (split.Test, bool, error) {
	for _, w := range team {
		w.tests, w.toBeat = w.tests[:0], math.Inf(-1)
	}
	err := work.Each(ctx, len(team), len(features), func(worker, i int) error {
		w, feature := team[worker], features[i]
		if test, found := w.finder.Best(d.shape(feature), d.entries(o, feature), w.toBeat); found {
			test.Feature = feature
			if w.tests = append(w.tests, test); d.Rule.Choice == split.MostGain {
				w.toBeat = max(w.toBeat, test.Gain)
			}
		}
		return nil
	})
	if err != nil {
		return split.Test{}, false, err
	}
	tests := team[0].tests
	for _, w := range team[1:] {
		tests = append(tests, w.tests...)
	}
	slices.SortFunc(tests, func(a, b split.Test) int { return a.Feature - b.Feature })
	test, found := d.Rule.Choose(&o.view, tests)
	return test, found, nil
}

func (d *divider) shape(feature int) split.Shape {
	switch column := d.table.Features[feature]; {
	case column.Cuts != nil || column.Kind == data.Categorical && !d.Binary:
		return split.Multiway
	case column.Kind == data.Categorical:
		return split.Grouping
	}
	return split.Threshold
}

// nextInOrder takes the next listed feature that can divide the rows.
func (d *divider) nextInOrder(ctx context.Context, team []*worker, o *open) (test split.Test, found bool, err error) {
	for ; len(o.order) > 0 && !found && err == nil; o.order = o.order[1:] {
		if slices.Contains(o.features, o.order[0]) {
			test, found, err = d.bestOf(ctx, team, o, o.order[:1])
		}
	}
	return test, found, err
}

// bestOfRandom tries a few random features, and more if none of them has a test.
func (d *divider) bestOfRandom(ctx context.Context, team []*worker, o *open) (test split.Test, found bool, err error) {
	shuffled := slices.Clone(o.features)
	random := rand.New(rand.NewPCG(o.seed, 0))
	for tried := 0; tried < len(shuffled) && !found && err == nil; tried += d.MaxFeatures {
		few := shuffled[tried:min(tried+d.MaxFeatures, len(shuffled))]
		for i := tried; i < tried+len(few); i++ {
			j := i + random.IntN(len(shuffled)-i)
			shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
		}
		test, found, err = d.bestOf(ctx, team, o, few)
	}
	return test, found, err
}

func (d *divider) candidates(o *open) []split.Candidate {
	candidates := make([]split.Candidate, min(len(o.features), split.MostLookahead))
	for i := range candidates {
		feature := o.features[i]
		candidates[i] = split.Candidate{Feature: feature, Shape: d.shape(feature), Entries: d.entries(o, feature)}
	}
	return candidates
}
