package boost

import (
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// A split lists the categories of its own rows, and sends the rest the way of NULL. That is no answer for a
// new category: NULL may mean something of its own. So in each tree a new category goes as some known one does.
// Each tree's stand-in is chosen so that the sum stays near the mean over the known categories.

const (
	standIns = 16
	// enoughRows in the category of all others make its own branches worth keeping.
	enoughRows = 30
)

// placeOthers routes the categories that had no rows, and that of all others if it had few. It reports whether any row's way has changed.
func placeOthers(ctx context.Context, rows *dataset.Binned, m *model.Model, scores int) (hasMovedRows bool) {
	for feature := range m.Features {
		other, exists := m.Features[feature].OtherCode()
		if !exists {
			continue
		}
		counts := rows.RowsPerBin(ctx, feature)[:other+1]
		var unlearnt []int32
		for code, count := range counts {
			if count == 0 || code == other && count < enoughRows {
				unlearnt, counts[code], hasMovedRows = append(unlearnt, int32(code)), 0, hasMovedRows || count > 0
			}
		}
		r := router{feature: int32(feature), known: spreadOver(counts)}
		errors := make([]float64, scores)
		for i := 0; unlearnt != nil && r.known != nil && i < len(m.Trees); i++ {
			r.route(m.Trees[i], unlearnt, &errors[i%scores])
		}
	}
	return hasMovedRows
}

// spreadOver picks categories as often as rows have them.
func spreadOver(counts []int) (codes []int32) {
	total, passed := 0, 0
	for _, count := range counts {
		total += count
	}
	for code, count := range counts {
		for passed += count; count > 0 && len(codes) < standIns && (2*len(codes)+1)*total <= 2*standIns*passed; {
			codes = append(codes, int32(code))
		}
	}
	return codes
}

type router struct {
	feature int32
	known   []int32
}

// route sends some codes the way of the known one that leaves the least error, which it updates.
func (r router) route(t model.Tree, codes []int32, err *float64) {
	if !slices.ContainsFunc(t, func(n model.Node) bool { return n.Feature == r.feature }) {
		return
	}
	var effects [standIns]float64
	r.addEffects(t, 0, 1<<len(r.known)-1, 1, &effects)
	mean, best := info.Total(effects[:])/float64(len(r.known)), 0
	for i := range r.known {
		if math.Abs(*err+effects[i]-mean) < math.Abs(*err+effects[best]-mean) {
			best = i
		}
	}
	*err += effects[best] - mean
	for node := range t {
		if t[node].Feature == r.feature {
			reroute(&t[node+1].When, &t[t[node+1].End].When, codes, r.known[best])
		}
	}
}

// reroute gives some codes the branch of another. A split that is only about them stays as it is.
func reroute(first, second *model.Condition, codes []int32, like int32) {
	if !first.Holds(float64(like)) {
		first, second = second, first
	}
	left := slices.DeleteFunc(slices.Clone(second.Codes), func(code int32) bool {
		_, isRouted := slices.BinarySearch(codes, code)
		return isRouted
	})
	if len(left) == 0 {
		left = nil
	}
	if len(left) < len(second.Codes) && (left != nil || second.Null) {
		first.Codes, second.Codes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(first.Codes, codes)))), left
	}
}

// addEffects adds a subtree's mean value for each of the known codes whose bit is set. share is that of the rows which get so far.
func (r router) addEffects(t model.Tree, node int, arriving uint32, share float64, effects *[standIns]float64) {
	for i := 0; t[node].IsLeaf() && i < len(r.known); i++ {
		effects[i] += float64(arriving>>i&1) * share * t[node].Value
	}
	for child := range t.Children(node) {
		if t[node].Feature != r.feature {
			r.addEffects(t, child, arriving, share*t[child].Support/t[node].Support, effects)
			continue
		}
		taken := arriving
		for i, code := range r.known {
			if !t[child].When.Holds(float64(code)) {
				taken &^= 1 << i
			}
		}
		if taken != 0 {
			r.addEffects(t, child, taken, share, effects)
		}
	}
}
