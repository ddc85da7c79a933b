package worksheet

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
)

// A contest is the choice among one node's splits, made again to show how it went.
type contest struct {
	*worksheet
	split.Contest
	chosen *working
}

func (w *worksheet) newContest(workings []working, chosen int) *contest {
	var allowed []split.Split
	for i := range workings {
		if w.brokenLimit(&workings[i]) == "" {
			allowed = append(allowed, workings[i].seen)
		}
	}
	node := workings[chosen].whole
	return &contest{w, w.rule.NewContest(&split.Totals{Weight: node.weight, Impurity: node.cost}, allowed), &workings[chosen]}
}

// brokenLimit says which option rules a split out, if one does.
func (w *worksheet) brokenLimit(worked *working) string {
	switch {
	case worked.seen.Gain < w.rule.MinGain*worked.whole.weight-info.Tie*worked.whole.cost:
		return "its gain is below min_gain"
	case 0 < w.rule.MaxBranches && w.rule.MaxBranches < len(worked.branches):
		return "it has more branches than max_leaves allows"
	}
	return ""
}

// score is a ratio, or else for each row.
func (c *contest) score(worked *working) float64 {
	score := c.Score(&worked.seen)
	switch {
	case c.rule.IsRatio():
		return score
	case c.rule.Choice == split.MostGain:
		score = c.header.Unscaled(score)
	}
	return score / worked.whole.weight
}

// note says why a split lost to one with a lower score.
func (c *contest) note(worked *working) string {
	o, limit := c.options, c.brokenLimit(worked)
	switch {
	case c.Score(&worked.seen) <= c.Score(&c.chosen.seen)+c.Tie:
		return ""
	case o.Order != nil:
		return `the option "order" decides the feature`
	case o.Kind().Searches:
		return "the optimal tree is chosen as a whole, by its errors and leaves"
	case limit != "":
		return limit
	case o.Bins != nil && !c.IsBelowAverage(&worked.seen):
		return `training tried, and paid for, only the cuts between "bins"`
	case !c.Pays(&worked.seen):
		return "its gain does not pay its penalty, and the chosen split pays together with the next"
	case c.IsBelowAverage(&worked.seen):
		return "its gain is below the average of the features, so its ratio does not count"
	case o.Monotone != nil:
		return `the option "monotone" does not allow it`
	}
	return "it scores higher on these rows than on those that the model was trained on"
}
