package predict

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// single is the voting of one tree: the answer is that of the node where the row ends.
type single struct{}

func (single) sums() int       { return 0 }
func (single) placesKept() int { return 1 }
func (single) bytes() int      { return 0 }

func (single) predict(v *Vote, row []float64) {
	t := v.model.Trees[0]
	v.count(t, t.Reach(row))
}

func (single) route(b *Batch) {
	b.findKeys()
	b.route(b.model.Trees[0], b.places[:b.rows])
}

func (single) fill(v *Vote, b *Batch, row int) { v.count(b.model.Trees[0], b.places[row]) }

func (single) number(v *Vote) float64           { return v.tree.values[v.Node()] }
func (single) class(v *Vote) int                { return int(v.tree.answers[v.Node()].class) }
func (single) share(v *Vote, class int) float64 { return v.tree.share(v.Node(), class) }

func (single) appendShares(v *Vote, shares []model.Count) []model.Count {
	return v.tree.appendShares(v.Node(), shares)
}
