package pushdown

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
)

// A path is how rows get to a node: by a branch of its parent's split.
type path struct {
	parent *path // nil at the root
	branch uint32

	// Of the node's own split, once it has one:
	feature int
	route   binned.Route
}

// newStep drops every bin of a feature, NULL and unknown texts too.
func (t *RemoteRows) newStep(feature int) remote.Step {
	return remote.Step{Feature: feature, Next: slices.Repeat([]remote.Target{remote.Drop}, t.bins[feature].Count+2)}
}

// rowsOf is the relation of those nodes' rows, in which node is each one's index in the list.
func (c *counter) rowsOf(nodes []*grow.Open) string {
	var steps []remote.Step
	stepOf := map[*path]remote.Target{}
	// lead makes the rows of a node go to a target, and adds the steps above it that are lacking.
	var lead func(p *path, to func() remote.Target)
	lead = func(p *path, to func() remote.Target) {
		if p.parent == nil {
			to()
			return
		}
		if _, exists := stepOf[p.parent]; !exists {
			lead(p.parent, func() remote.Target {
				stepOf[p.parent], steps = remote.Target(len(steps)), append(steps, c.newStep(p.parent.feature))
				return stepOf[p.parent]
			})
		}
		target := to()
		for _, turn := range p.parent.route {
			if turn.Branch == p.branch {
				steps[stepOf[p.parent]].Next[turn.Bin] = target
			}
		}
	}
	for i, o := range nodes {
		lead(c.paths[o], func() remote.Target { return remote.ToNode(i) })
	}
	return c.source.Route(c.relation, len(c.bins), steps)
}

// rowsBy is the relation of all rows, in which node is where each ends in a tree.
func (t *RemoteRows) rowsBy(tree model.Tree) string {
	var steps []remote.Step
	targets := make([]remote.Target, len(tree))
	for node := range tree {
		targets[node] = remote.ToNode(node)
		if !tree[node].IsLeaf() {
			targets[node], steps = remote.Target(len(steps)), append(steps, t.newStep(int(tree[node].Feature)))
		}
	}
	for node, at := range targets {
		if at < 0 {
			continue
		}
		step, children := steps[at], slices.Collect(tree.Children(node))
		var conditions []model.Condition
		for _, child := range children {
			conditions = append(conditions, tree[child].When)
		}
		find, bins := predict.BranchFinder(conditions), &t.bins[step.Feature]
		for bin := range bins.Count + 1 {
			step.Next[bin] = remote.ToNode(node)
			if branch := find(bins.Value(bin)); branch != model.None {
				step.Next[bin] = targets[children[branch]]
			}
		}
	}
	return t.source.Route(t.relation, len(t.bins), steps)
}
