package predict

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A Vote is the answer for one row, from the place that it reached in each
// tree. It is reused from row to row.
type Vote struct {
	model  *Model
	voters int // the trees counted
	stops  int // those in which the row ended at a split

	// The last tree counted, and where the row ended in it.
	tree *Tree
	at   Place

	sums   []float64 // of the trees' shares, or of their scaled means; or the boosted scores
	linked []float64 // what the link makes of the scores
	class  int       // model.None until it has been worked out
}

// NewVote makes an empty vote.
func (m *Model) NewVote() *Vote {
	v := &Vote{model: m, sums: make([]float64, m.sums()), class: model.None}
	if m.Combine == model.Sum {
		v.linked = make([]float64, max(1, len(m.Label.Categories)))
	}
	return v
}

// sums is how many sums a vote has.
func (m *Model) sums() int {
	if m.Combine == model.One {
		return 0
	} else if m.Combine == model.Sum {
		return len(m.Start)
	}
	return max(1, len(m.Label.Categories))
}

// addAnswer adds a tree's answer at a place to a vote's sums.
func (m *Model) addAnswer(sums []float64, t *Tree, at Place) {
	switch {
	case m.Combine == model.One:
	case t.means != nil:
		sums[0] += t.means[t.Node(at)] / m.Scale
	default:
		t.addShares(t.Node(at), sums)
	}
}

// Predict takes an encoded row, which it may change, down every tree.
func (v *Vote) Predict(row []float64) {
	v.reset()
	if m := v.model; m.Combine == model.Sum {
		m.UnseenToNull(row)
		copy(v.sums, m.Start)
		for i, t := range m.Trees {
			v.sums[i%len(v.sums)] += t.means[t.Node(t.Reach(row))]
		}
		v.voters = len(m.Trees)
		m.Link.Apply(v.sums, v.linked)
		return
	}
	for _, t := range v.model.Trees {
		v.add(t, t.Reach(row))
	}
}

// UnseenToNull reads a row's new categories as a boosted model does.
func (m *Model) UnseenToNull(row []float64) {
	for _, feature := range m.Tested {
		if row[feature] == data.Unseen && m.Features[feature].Kind == data.Categorical {
			row[feature] = math.NaN()
		}
	}
}

func (v *Vote) reset() {
	v.voters, v.stops, v.class = 0, 0, model.None
	clear(v.sums)
}

func (v *Vote) add(t *Tree, at Place) {
	v.tree, v.at, v.voters = t, at, v.voters+1
	if at >= 0 {
		v.stops++
	}
	v.model.addAnswer(v.sums, t, at)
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
func (v *Vote) Value() data.Value { return v.model.Label.Decode(v.Encoded()) }

// Encoded is the predicted number, or the index of the predicted class.
func (v *Vote) Encoded() float64 {
	switch {
	case !v.model.IsRegression():
		return float64(v.Class())
	case v.model.Combine == model.One:
		return v.tree.means[v.Node()]
	case v.model.Combine == model.Sum:
		return v.linked[0]
	}
	return v.sums[0] / float64(v.voters) * v.model.Scale
}

// Class is the index of the predicted class.
func (v *Vote) Class() int {
	if v.model.Combine == model.One {
		return int(v.tree.answers[v.Node()].class)
	}
	if v.class == model.None {
		majority := model.Majority{ClassWeights: v.model.ClassWeights}
		for class := range v.model.Label.Categories {
			majority.Add(model.Count{Class: int32(class), Support: v.Share(class)})
		}
		v.class = int(majority.Class)
	}
	return v.class
}

// Share is a class's share at the node reached, averaged over a forest; or its boosted probability.
func (v *Vote) Share(class int) float64 {
	if v.model.Combine == model.One {
		return v.tree.share(v.Node(), class)
	} else if v.model.Combine == model.Sum {
		return v.linked[class]
	}
	return v.sums[class] / float64(v.voters)
}

// AppendShares lists the classes whose share is above 0, in order.
func (v *Vote) AppendShares(shares []model.Count) []model.Count {
	if v.model.Combine == model.One {
		return v.tree.appendShares(v.Node(), shares)
	}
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
func (v *Vote) Ending() (Ending, bool) { return Ending{v.tree, v.at}, v.model.Combine == model.One }
