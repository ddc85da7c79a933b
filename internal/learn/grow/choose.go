package grow

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A View is one node's rows, as a Splitter shows them to a Chooser.
type View interface {
	List(feature int) split.List
	// Values is the least and the greatest value that an entry of a list stands for.
	Values(feature int, e split.Entry) (low, high float64)
	// Pairs prepares to count the rows by two features at once.
	Pairs(candidates []split.Candidate) split.PairCounter
}

// A Chooser makes the choice of a split: it finds the best split of each
// feature, and takes the one that the rule likes best. It is not safe to share.
type Chooser struct {
	*Settings
	features []schema.Feature
	threads  []*searcher

	// Scratch space for the branches.
	conditions []model.Condition
	sizes      []int
}

// A searcher is one thread's share of the features.
type searcher struct {
	*split.Finder
	splits []split.Split
	toBeat float64
}

// NewChooser makes a chooser that shares a node's features among threads.
func NewChooser(settings *Settings, features []schema.Feature, threads int) *Chooser {
	c := &Chooser{Settings: settings, features: features}
	for range threads {
		c.threads = append(c.threads, &searcher{Finder: split.NewFinder(&settings.Rule)})
	}
	return c
}

// Choose gives a node its split and its branches, if it has any.
func (c *Chooser) Choose(ctx context.Context, o *Open, rows View) (err error) {
	isConstant := func(feature int) bool { return rows.List(feature).IsConstant() }
	if slices.ContainsFunc(o.Features, isConstant) {
		o.Features = slices.DeleteFunc(slices.Clone(o.Features), isConstant)
	}
	for _, s := range c.threads {
		s.Visit(&o.Totals)
	}
	var found bool
	switch {
	case c.Order != nil:
		found, err = c.nextInOrder(ctx, o, rows)
	case c.MaxFeatures > 0:
		found, err = c.bestOfRandom(ctx, o, rows)
	default:
		found, err = c.bestOf(ctx, o, rows, o.Features)
		if !found && err == nil && c.Rule.IsNetGain() && c.Rule.Monotone == nil && o.Depth+1 != c.MaxDepth {
			found, err = c.lookAhead(ctx, o, rows), ctx.Err()
		}
	}
	if found {
		conditions, sizes := c.branches(&o.Split, rows)
		o.Branches = make([]*Open, 0, len(sizes))
		for i := range conditions {
			o.AddBranch(conditions[i], sizes[i])
		}
	}
	return err
}

func (c *Chooser) bestOf(ctx context.Context, o *Open, rows View, features []int) (found bool, err error) {
	for _, s := range c.threads {
		s.splits, s.toBeat = s.splits[:0], math.Inf(-1)
	}
	err = work.Each(ctx, len(c.threads), len(features), func(thread, i int) error {
		s, feature := c.threads[thread], features[i]
		if best, found := s.Best(feature, c.shape(feature), rows.List(feature), s.toBeat); found {
			s.splits = append(s.splits, best)
			if c.Rule.Choice == split.MostGain {
				s.toBeat = max(s.toBeat, best.Gain)
			}
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	splits := c.threads[0].splits
	for _, s := range c.threads[1:] {
		splits = append(splits, s.splits...)
	}
	slices.SortFunc(splits, func(a, b split.Split) int { return a.Feature - b.Feature })
	o.Split, found = c.Rule.Choose(&o.Totals, splits)
	return found, nil
}

func (c *Chooser) shape(feature int) split.Shape { return c.Shape(&c.features[feature]) }

// nextInOrder takes the next listed feature that can divide the rows.
func (c *Chooser) nextInOrder(ctx context.Context, o *Open, rows View) (found bool, err error) {
	for ; len(o.order) > 0 && !found && err == nil; o.order = o.order[1:] {
		if slices.Contains(o.Features, o.order[0]) {
			found, err = c.bestOf(ctx, o, rows, o.order[:1])
		}
	}
	return found, err
}

// bestOfRandom tries a few random features, and more if none of them has a split.
func (c *Chooser) bestOfRandom(ctx context.Context, o *Open, rows View) (found bool, err error) {
	for few := range o.RandomFeatures(c.MaxFeatures) {
		if found, err = c.bestOf(ctx, o, rows, few); found || err != nil {
			break
		}
	}
	return found, err
}

// RandomFeatures yields a node's features in a random order, that many at a time.
func (o *Open) RandomFeatures(each int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		shuffled := slices.Clone(o.Features)
		random := o.Random(0)
		for start := 0; start < len(shuffled); start += each {
			end := min(start+each, len(shuffled))
			for i := start; i < end; i++ {
				j := i + random.IntN(len(shuffled)-i)
				shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
			}
			if !yield(shuffled[start:end]) {
				return
			}
		}
	}
}

func (c *Chooser) lookAhead(ctx context.Context, o *Open, rows View) (found bool) {
	candidates := make([]split.Candidate, 0, min(len(o.Features), split.MostLookahead))
	for _, feature := range o.Features {
		// A pair's four parts are only defined on rows that know both.
		if list := rows.List(feature); list.Known == nil && len(candidates) < split.MostLookahead {
			candidates = append(candidates, split.Candidate{Feature: feature, Shape: c.shape(feature), List: list})
		}
	}
	o.Split, found = c.threads[0].Lookahead(ctx, candidates, func() split.PairCounter { return rows.Pairs(candidates) })
	return found
}

// A Trial is one feature's best split, whether or not it would be chosen.
type Trial struct {
	split.Split
	Branches []model.Condition // nil if the feature cannot divide the rows
}

// Try finds a feature's best split.
func (c *Chooser) Try(o *Open, rows View, feature int) (t Trial) {
	c.threads[0].Visit(&o.Totals)
	best, found := c.threads[0].Best(feature, c.shape(feature), rows.List(feature), math.Inf(-1))
	if found {
		branches, _ := c.branches(&best, rows)
		t = Trial{best, slices.Clone(branches)}
	}
	return t
}
