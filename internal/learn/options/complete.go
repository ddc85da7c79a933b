package options

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Complete options have their defaults, and are known to fit some rows. Only what
// cross-validation or boosting's recipe is to choose is still unset.
type Complete struct {
	Options
	Rows *dataset.Facts // all of them, also where a learner is given a fold

	Folding  fold.Scheme
	Weighing model.Weighing
	Scale    float64 // see dataset.Facts.Scale
	Warnings []string

	order    []int  // the features of the option "order"
	monotone []int8 // the direction of each feature, if any has one
}

// CompleteFor completes options that have passed Check. One group of tree_fit
// may lack a class that "class_weight" names, as the options serve the others too.
func (o Options) CompleteFor(rows *dataset.Facts, isTreeFit bool) (*Complete, error) {
	c := &Complete{Options: o, Rows: rows, Folding: o.Scheme(&rows.Label), Weighing: model.Weighing{Unit: rows.Unit()}, Scale: rows.Scale()}
	if err := c.fillDefaults(rows); err != nil {
		return nil, err
	}
	if err := cmp.Or(c.checkPositive(isTreeFit), c.weighClasses(isTreeFit), c.findOrder(), c.findMonotone()); err != nil {
		return nil, err
	}
	if most := Or(c.MaxFeatures, 0); most > len(rows.Features) {
		return nil, fmt.Errorf(`option "max_features" is %d, but there are only %d features`, most, len(rows.Features))
	}
	return c, nil
}

// AsTrained makes Complete of the options that a model keeps, for some of its rows.
func (o Options) AsTrained(h *model.Header, rows *dataset.Facts) *Complete {
	return &Complete{Options: o, Rows: rows, Weighing: model.Weighing{Unit: rows.Unit(), ClassWeights: h.ClassWeights}, Scale: h.Scale}
}

// Header starts a model of the rows.
func (c *Complete) Header() *model.Header {
	return &model.Header{Label: c.Rows.Label, Features: slices.Clone(c.Rows.Features), ClassWeights: c.Weighing.ClassWeights, Scale: c.Scale}
}

// Growing is how the options ask for a tree to be grown.
func (c *Complete) Growing() grow.Settings {
	s := grow.Settings{
		Rule: c.rule(), Binary: c.Split == Binary, MaxDepth: Or(c.MaxDepth, model.None), Order: c.order,
		MaxFeatures: Or(c.MaxFeatures, 0), Weighing: c.Weighing, Scale: c.Scale,
	}
	s.Rule.MinLeaf, s.Rule.MaxBranches = Or(c.MinLeaf, 0), Or(c.MaxLeaves, 0)
	s.Rule.Features, s.Rule.Monotone = len(c.Rows.Features), c.monotone
	if words := c.words(); words > 0 {
		// Each word was itself chosen among many, so it counts as several features. And the ratio
		// of net gain would split off the rows of one rare word after another.
		const featuresPerWord = 3
		s.Rule.Features += featuresPerWord * words
		if s.Rule.Choice == split.NetGainRatio {
			s.Rule.Choice = split.MostNetGain
		}
	}
	if s.Rule.IsNetGain() {
		s.Rule.Inflation = c.Rows.Inflation()
		if c.Prune == Pessimistic { // which then brings the class weights in: they move the answer, and add no evidence
			s.ClassWeights = nil
		}
	}
	s.Rule.OneAgainstRest = c.Kind().Searches
	s.Rule.MinGain = Or(c.MinGain, 0) / c.Scale / c.Scale
	// Pessimistic pruning finds the best subtree of that size, so it needs the whole tree.
	if c.MaxLeaves != nil && c.Prune != Pessimistic {
		s.MaxLeaves, s.MaxDepth = *c.MaxLeaves, min(*c.MaxLeaves-1, Or(c.MaxDepth, math.MaxInt))
	}
	return s
}

// words counts the features that say whether a text contains a word.
func (c *Complete) words() (count int) {
	for i := range c.Rows.Features {
		if c.Rows.Features[i].NegatedName != "" {
			count++
		}
	}
	return count
}

// featureNamed finds a feature that reading the table has made sure of.
func (c *Complete) featureNamed(name string) int {
	return slices.IndexFunc(c.Rows.Features, func(f schema.Feature) bool { return stream.Fold(f.Name) == stream.Fold(name) })
}

func (c *Complete) findOrder() error {
	for _, name := range c.Order {
		feature := c.featureNamed(name)
		if slices.Contains(c.order, feature) {
			return fmt.Errorf(`option "order" names %s twice`, suggest.Quote(name))
		}
		c.order = append(c.order, feature)
	}
	return nil
}

func (c *Complete) findMonotone() error {
	if len(c.Monotone) == 0 {
		return nil
	}
	if classes := len(c.Rows.Label.Categories); classes > 2 {
		return fmt.Errorf(`option "monotone" is for a number or two classes, and the label has %d; predict one class against the rest`, classes)
	}
	c.monotone = make([]int8, len(c.Rows.Features))
	for _, name := range slices.Sorted(maps.Keys(c.Monotone)) {
		feature, direction := c.featureNamed(name), c.Monotone[name]
		switch f := &c.Rows.Features[feature]; {
		case direction < -1 || direction > 1:
			return fmt.Errorf(`option "monotone" gives %s %d; use 1 for rising, or -1 for falling`, suggest.Quote(name), direction)
		case f.Kind == schema.Categorical:
			return fmt.Errorf(`option "monotone" names %s, whose categories have no order; it is for numbers and dates`, suggest.Quote(name))
		case f.Cuts != nil && !c.Kind().SplitsInTwo:
			return fmt.Errorf(`option "monotone" names %s, which "cuts" splits many ways at once; leave one out`, suggest.Quote(name))
		}
		c.monotone[feature] = int8(direction)
	}
	return nil
}

// checkPositive sees to it that reading the label has found the class of interest.
func (c *Complete) checkPositive(isTreeFit bool) error {
	switch label := &c.Rows.Label; {
	case value.IsNull(c.Positive) || label.Traits.Has(schema.HasPositive):
		return nil
	case c.Rows.IsRegression():
		return errors.New(`option "positive" is for classes, and this is a regression; leave it out, or set "task" to "classification"`)
	case !isTreeFit:
		_, err := label.FindClass(c.Positive)
		return fmt.Errorf(`option "positive": %w`, err)
	}
	c.Warnings = append(c.Warnings, fmt.Sprintf(`A group has no class %s, so its "positive" is unused there.`, value.Describe(c.Positive)))
	c.Positive = value.Value{}
	return nil
}

// weighClasses reads class_weight, scaled so that the table's total weight,
// which is its evidence, stays as it was.
func (c *Complete) weighClasses(isTreeFit bool) error {
	if !c.WeighsClasses() {
		return nil
	}
	label, supports := &c.Rows.Label, c.Rows.Support
	weights := slices.Repeat([]float64{1}, len(supports))
	for _, name := range slices.Sorted(maps.Keys(c.ClassWeight)) {
		switch class, err := label.FindClass(value.Text(name)); {
		case err == nil:
			weights[class] = c.ClassWeight[name]
		case isTreeFit:
			c.Warnings = append(c.Warnings, fmt.Sprintf(`A group has no class %s, so its "class_weight" is unused there.`, suggest.Quote(name)))
			c.ClassWeight = maps.Clone(c.ClassWeight)
			delete(c.ClassWeight, name)
		default:
			return fmt.Errorf(`option "class_weight": %w`, err)
		}
	}
	total, weighted := 0.0, 0.0
	for _, support := range supports {
		total += support
	}
	for class, support := range supports {
		if c.BalanceClasses {
			weights[class] = total / support
		}
		weighted += support / total * weights[class]
	}
	for class := range weights {
		weights[class] /= weighted
		if !(0 < weights[class] && weights[class] < 1e100) {
			return fmt.Errorf(`option "class_weight" cannot balance %s: its rows weigh too little beside the others`, suggest.Quote(label.Categories[class].String()))
		}
	}
	c.Weighing.ClassWeights = weights
	return nil
}

// Scheme is how rows are held out, by "group" and "time", given the label.
func (o *Options) Scheme(label *schema.Feature) fold.Scheme {
	switch {
	case o.Time != "":
		return fold.ByTime{}
	case o.Group != "":
		return fold.ByGroup{Classes: len(label.Categories)}
	}
	return fold.AtRandom{}
}
