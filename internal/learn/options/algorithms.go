package options

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// The values of the option "algorithm".
const Auto, ID3, C45, CART, Optimal, Forest, Boost, Scorecard = "auto", "id3", "c45", "cart", "optimal", "forest", "boost", "scorecard"

// An Algorithm states its defaults and its needs, so that nothing else asks for its name.
// Package learn pairs it with its learner.
type Algorithm struct {
	Name string
	Bins Binning

	// IsEnsemble says that its model has many trees. Any other must stay readable, so it gets no statistics or scores.
	IsEnsemble bool
	// TunesItself says that it chooses its smoothing, and for a number its pruning and the size of its leaves.
	TunesItself bool
	// Searches says that it weighs whole trees, and not one split at a time. Its "alpha" is then a price in that search.
	Searches bool
	// StopsEarly says that held-out rows decide how long it learns, so that it is misled where those are like the others.
	StopsEarly bool
	// SplitsInTwo says that every split has two branches, which between them take any value, also a new category.
	SplitsInTwo bool
	// Forecasts says that it can learn what departs from the past of time series.
	Forecasts bool
	// IgnoresGroups says that it never holds rows out, and so need not find out which belong together.
	IgnoresGroups bool

	takes        family // the options
	isForClasses bool
	tree         treeDefaults
	fillDefaults func(*Options, *dataset.Facts) error
	isTextbook   func(*Options) bool
	holdsOut     func(*Options) bool
}

// A Binning says whether an algorithm learns from bins.
type Binning uint8

const (
	MayBin Binning = iota // if the option "bins" or a lack of memory says so
	NeverBins
	AlwaysBins
)

// algorithms starts with the default. It is filled by init, as its functions look into it.
var algorithms []Algorithm

func init() {
	always, never := func(*Options) bool { return true }, func(*Options) bool { return false }
	ofTree, choosesAlpha := (*Options).fillTreeDefaults, (*Options).ChoosesAlpha
	algorithms = []Algorithm{
		{
			Name: Auto, TunesItself: true, takes: greedy,
			tree: treeDefaults{NetGain, Binary, Pessimistic, 1, 0.02, false}, fillDefaults: ofTree, isTextbook: never, holdsOut: choosesAlpha,
		}, {
			Name: ID3, IgnoresGroups: true, takes: greedy,
			tree: treeDefaults{Entropy, Multiway, Unpruned, 1, 0.25, true}, fillDefaults: ofTree, isTextbook: always, holdsOut: choosesAlpha,
		}, {
			Name: C45, IgnoresGroups: true, takes: greedy, isForClasses: true,
			tree: treeDefaults{GainRatio, Multiway, Pessimistic, 2, 0.25, true}, fillDefaults: ofTree, isTextbook: always, holdsOut: choosesAlpha,
		}, {
			Name: CART, takes: greedy,
			tree: treeDefaults{Gini, Binary, CostComplexity, 1, 0.25, false}, fillDefaults: ofTree, isTextbook: always, holdsOut: choosesAlpha,
		}, {
			Name: Optimal, Bins: NeverBins, Searches: true, IgnoresGroups: true, takes: optimal, isForClasses: true,
			tree: treeDefaults{Entropy, Multiway, Unpruned, 1, 0, true}, fillDefaults: ofTree, isTextbook: always, holdsOut: never,
		}, {
			Name: Forest, IsEnsemble: true, takes: forest,
			tree: treeDefaults{Gini, Binary, Unpruned, 1, 0.25, false}, fillDefaults: (*Options).fillForestDefaults, isTextbook: never, holdsOut: always,
		}, {
			Name: Boost, Bins: AlwaysBins, IsEnsemble: true, StopsEarly: true, SplitsInTwo: true, Forecasts: true, takes: boosted,
			fillDefaults: (*Options).fillBoostDefaults, isTextbook: (*Options).IsTextbookBoosting, holdsOut: (*Options).boostingHoldsOut,
		}, {
			Name: Scorecard, Bins: AlwaysBins, StopsEarly: true, SplitsInTwo: true, takes: card,
			fillDefaults: (*Options).fillCardDefaults, isTextbook: never, holdsOut: always,
		},
	}
}

// AlgorithmNames lists the values of the option "algorithm".
func AlgorithmNames() (names []string) {
	for _, a := range algorithms {
		names = append(names, a.Name)
	}
	return names
}

func algorithmNamed(name string) *Algorithm {
	return &algorithms[max(0, slices.IndexFunc(algorithms, func(a Algorithm) bool { return a.Name == name }))]
}

// Kind is the algorithm that the options name, or else the default.
func (o *Options) Kind() *Algorithm { return algorithmNamed(o.Algorithm) }

// TextbookRows is the size under which auto is plain ID3: so few rows cannot
// pay for any split, and are mostly a teaching table.
const TextbookRows = 50

// runsAs is the algorithm, once the size of the table is known.
func (o *Options) runsAs(rows *dataset.Facts) *Algorithm {
	isTuned := o.Prune == "" && (o.Confidence != nil || o.Alpha != nil)
	if o.Kind().TunesItself && (rows.Evidence() < TextbookRows && !isTuned || o.Order != nil) {
		return algorithmNamed(ID3)
	}
	return o.Kind()
}

// IsTextbook reports whether the algorithm does as the textbook says, and no more, so that its answers never change.
func (o *Options) IsTextbook(rows *dataset.Facts) bool { return o.runsAs(rows).isTextbook(o) }

// HoldsOut reports whether training judges by rows that it holds out at random.
func (o *Options) HoldsOut() bool { return o.Kind().holdsOut(o) }

// boostingHoldsOut reports whether boosting is to choose its rounds, or to calibrate a quantile.
func (o *Options) boostingHoldsOut() bool {
	return o.Trees == nil || o.Loss == Quantile && !o.IsTextbookBoosting()
}

// Imply sets the options that others imply.
func (o *Options) Imply() {
	if o.Task == "" && (o.Loss != "" || o.Series != nil) {
		o.Task = schema.Regression
	}
	if o.Series != nil && (o.Algorithm == "" || o.Algorithm == Auto) {
		o.Algorithm = Boost
	}
}

// SeeksSeries reports whether training is to find out by itself if a table of numbers holds time series.
func (o *Options) SeeksSeries() bool {
	isDefault := o.Kind().Forecasts && !o.IsTextbookBoosting() && o.Loss != Quantile && o.Task != schema.Classification
	return isDefault && o.Time != "" && o.Group == "" && o.Series == nil && !o.NoSeries && o.Related == nil
}

// IsBinned reports whether the rows are binned however much memory there is.
func (o *Options) IsBinned() bool { return o.Bins != nil || o.Kind().Bins == AlwaysBins }

// IsGreedyTree reports whether the model is one tree, grown a split at a time.
func (o *Options) IsGreedyTree() bool { return o.Kind().takes == greedy }
