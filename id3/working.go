package id3

import (
	"context"

	training "github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/study/worksheet"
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

// FeatureGains ranks the features that training would use, as ID3 sees them at
// the root: a category with a branch for each value, a number at its best
// threshold. It takes the options that choose and read columns.
func FeatureGains(ctx context.Context, source Source, label string, options Options) ([]FeatureGain, error) {
	ranked, _, err := worksheet.FeatureGains(ctx, source, label, training.Options(options))
	var gains []FeatureGain
	for _, g := range ranked {
		gains = append(gains, FeatureGain(g))
	}
	return gains, err
}

// A Step is one feature weighed at one node: a line of the worked calculation.
// For a regression the entropies are NaN, and Gain is the fall in variance.
type Step struct {
	Node               int
	Condition          string // by which rows reach the node from its parent
	Support            float64
	Entropy            float64
	Feature            string
	ConditionalEntropy float64
	Gain               float64
	Chosen             bool
	Branches           []Branch
}

// A Branch is one outcome of a [Step]'s split.
type Branch struct {
	Condition string
	Support   float64
	Entropy   float64
}

// Steps works out, on the source's rows, the gain of every feature that can
// divide each inner node. It is for single trees.
func (m *Model) Steps(ctx context.Context, source Source) ([]Step, error) {
	if m.full == nil {
		return nil, errEmptyModel
	}
	worked, err := worksheet.Steps(ctx, m.full, source)
	var steps []Step
	for _, s := range worked {
		step := Step{s.Node, s.Condition, s.Support, s.Entropy, s.Feature, s.ConditionalEntropy, s.Gain, s.Chosen, nil}
		for _, b := range s.Branches {
			step.Branches = append(step.Branches, Branch{b.Condition, b.Support, b.Entropy})
		}
		steps = append(steps, step)
	}
	return steps, err
}
