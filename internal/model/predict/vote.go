package predict

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Vote is the answer for one row, from the place that it reached in each
// tree. It is reused from row to row.
type Vote struct {
	model  *Model
	row    []float64
	voters int // the trees counted
	stops  int // those in which the row ended at a split

	// The last tree counted, and where the row ended in it.
	tree *Tree
	at   Place

	sums   []float64 // of the trees' shares, or of their scaled means; or the boosted scores
	linked []float64 // what the link makes of the scores
	class  int       // model.None until it has been worked out

	// Scratch space for scoring by masks.
	bins      bins
	reachable []words
	answers   []float64
}

// A voting is the arithmetic of one model.Kind.
type voting interface {
	// sums is how many a vote has, and placesKept for how many trees a batch remembers where each row ended.
	sums() int
	placesKept() int
	bytes() int

	// predict counts every tree for one row.
	predict(v *Vote, row []float64)
	// route counts them for the rows of a batch, and fill gives the vote of one of those.
	route(b *Batch)
	fill(v *Vote, b *Batch, row int)

	// These read a vote.
	number(v *Vote) float64
	class(v *Vote) int
	share(v *Vote, class int) float64
	appendShares(v *Vote, shares []model.Count) []model.Count
}

// NewVote makes an empty vote.
func (m *Model) NewVote() *Vote {
	return &Vote{model: m, sums: make([]float64, m.voting.sums()), class: model.None}
}

// Predict takes an encoded row, which it may change, down every tree.
func (v *Vote) Predict(row []float64) {
	v.reset()
	v.row = row
	v.model.voting.predict(v, row)
}

func (v *Vote) reset() {
	v.voters, v.stops, v.class = 0, 0, model.None
	clear(v.sums)
}

// count notes where the row ended in one more tree.
func (v *Vote) count(t *Tree, at Place) {
	v.tree, v.at = t, at
	v.voters++
	v.stops += int(at.splits())
}

// IsEmpty reports whether no tree has been counted.
func (v *Vote) IsEmpty() bool { return v.voters == 0 }

// Stopped reports whether most trees had no branch for the row.
func (v *Vote) Stopped() bool { return 2*v.stops > v.voters }

// Node is the node that the row reached in a single tree.
func (v *Vote) Node() int { return v.tree.Node(v.at) }

// StoppedAt is the feature for whose value a single tree had no branch, or model.None.
func (v *Vote) StoppedAt() int {
	if v.at < 0 {
		return model.None
	}
	return int(v.tree.splits[v.at].feature)
}

// Value is the predicted class or number.
func (v *Vote) Value() value.Value { return v.model.Label.Decode(v.Encoded()) }

// Encoded is the predicted number, or the index of the predicted class.
func (v *Vote) Encoded() float64 {
	if v.model.IsRegression() {
		return v.model.voting.number(v)
	}
	return float64(v.Class())
}

// Header returns that of the model which voted.
func (v *Vote) Header() *model.Header { return v.model.Header }

// Row returns the encoded row. It lasts as long as the vote's answer does.
func (v *Vote) Row() []float64 { return v.row }

// Quantile returns the value that the label stays at or below with some chance, or NaN if the model has no
// ranges. The row must have been bound by [Model.BindForRanges].
func (v *Vote) Quantile(chance float64) float64 {
	if v.model.Ranges == nil {
		return math.NaN()
	}
	return v.model.Quantile(v.row, v.Encoded(), chance)
}

// Class is the index of the predicted class.
func (v *Vote) Class() int {
	if v.class == model.None {
		v.class = v.model.voting.class(v)
	}
	return v.class
}

// Share is a class's share at the node reached, averaged over a forest; or its boosted probability.
func (v *Vote) Share(class int) float64 { return v.model.voting.share(v, class) }

// AppendShares lists the classes whose share is above 0, in order.
func (v *Vote) AppendShares(shares []model.Count) []model.Count {
	return v.model.voting.appendShares(v, shares)
}

// byShares reads the vote of an ensemble, which has a share for every class.
type byShares struct{}

func (byShares) class(v *Vote) int {
	majority := model.Majority{ClassWeights: v.model.ClassWeights}
	for class := range v.model.Label.Categories {
		majority.Add(model.Count{Class: int32(class), Support: v.Share(class)})
	}
	return int(majority.Class)
}

func (byShares) appendShares(v *Vote, shares []model.Count) []model.Count {
	for class := range v.model.Label.Categories {
		if share := v.Share(class); share > 0 {
			shares = append(shares, model.Count{Class: int32(class), Support: share})
		}
	}
	return shares
}

// An Ending is where a row ended in a single tree. Rows with equal endings have the same answer.
type Ending struct {
	tree *Tree
	at   Place
}

// Ending reports false for an ensemble.
func (v *Vote) Ending() (Ending, bool) { return Ending{v.tree, v.at}, v.model.IsSingle() }
