// Package scorecard is the learner of a scorecard: a few lines of points, which a person can add up.
//
// Lines that are chosen straight from the labels take in much of their luck. So a teacher of many small
// boosted stumps learns the labels first (teacher.go), and the card copies the teacher (lesson.go): it adds
// the steps that copy it best (forward.go), and drops those that have lost their use (backward.go).
// Folds do the same, and their held-out loss chooses the card's length. points.go makes the trees and their points.
package scorecard

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/learner"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/split"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// A Learner implements learner.Learner, for binned rows.
type Learner struct{ *options.Complete }

// A fitting is one call of Fit.
type fitting struct {
	*options.Complete
	rows  *dataset.Binned
	space *spill.Space
	loss  loss
	rule  split.Rule // for its directions
	// usualCurvature is that of one row's loss at the start.
	usualCurvature float64
	fewestRows     float64 // of a line
}

func (f *fitting) isCategory(feature int) bool {
	return f.rows.Features[feature].Kind == schema.Categorical
}
func (f *fitting) direction(feature int) int8 { return f.rule.Direction(feature) }

func (l Learner) Fit(ctx context.Context, space *spill.Space, rows dataset.Dataset) (*learner.Fitted, error) {
	f := &fitting{Complete: l.Complete, rows: rows.(*dataset.Binned), space: space.Sub(space.Threads), loss: lossFor(l.Complete), rule: l.Growing().Rule}
	defer f.space.Close()
	work.Phase(ctx, "learning the points")
	all := f.drawSample(ctx)
	_, f.usualCurvature = f.loss.derivatives(0, f.startOf(all))
	f.fewestRows = max(3, min(info.Total(all.weights)/100, 20))
	if f.MinLeaf != nil {
		f.fewestRows = *f.MinLeaf / f.Rows.Total * info.Total(all.weights) * float64(f.Rows.Rows) / float64(rows.Len())
	}
	teachers, err := f.teach(ctx, all)
	if err != nil {
		return nil, err
	}
	v, err := f.validate(ctx, teachers)
	if err != nil {
		return nil, err
	}
	best := &draft{start: f.startOf(all)}
	if v.lines > 0 {
		// A lone teacher has not seen the rows that it held out, which may be the latest.
		if len(teachers) == 1 {
			teachers[0] = teachers[0].retrained(ctx, all)
		}
		best = longestOf(f.newLesson(all, teachers).drafts(ctx, *f.MaxLeaves), v.lines)
	}
	f.refit(ctx, best, all.len() < rows.Len())
	fitted := &learner.Fitted{Model: f.model(ctx, best, all), MinLeaf: f.fewestRows * f.Weighing.Unit}
	verdict := f.judge(ctx, v, fitted.Model)
	fitted.Judge = func(context.Context) (evaluate.Verdict, error) { return verdict, nil }
	fitted.Report.Options, err = f.Stored()
	return fitted, cmp.Or(err, ctx.Err())
}

// longestOf returns the longest of some drafts that has at most that many lines.
func longestOf(drafts []*draft, lines int) *draft {
	return drafts[slices.IndexFunc(drafts, func(d *draft) bool { return d.lines <= lines })]
}

// teach returns a teacher for each fold, or none if there are too few rows to hold any out.
func (f *fitting) teach(ctx context.Context, all *sample) (teachers []*teacher, err error) {
	const fewRows, smallRows, manyRows = 10, 1000, 10_000
	folds := 5
	if all.len() < fewRows || f.AllowsNoSplit() {
		return nil, nil
	} else if all.len() < smallRows && f.Time == "" {
		folds = 10
	}
	plan, err := f.Folding.Plan(ctx, f.space, f.rows, folds, fold.Shuffle{Seed: uint64(f.Seed)})
	if err != nil {
		return nil, err
	}
	for number := plan.Folds - 1; number >= 0; number-- {
		const rowBytes = 100
		if err := f.space.Memory.Reserve(int64(all.len()) * int64(rowBytes+2*len(all.bins))); err != nil {
			return nil, err
		}
		if fitted, heldOut := all.pick(plan.Training(number)), all.pick(plan.HeldOut(number)); fitted.len() > 0 && heldOut.len() > 0 {
			teachers = append(teachers, f.newTeacher(number, fitted, heldOut))
		}
		if len(teachers) > 0 && (plan.IsInTime() || all.len() > manyRows) {
			break
		}
	}
	first := f.heldOutLoss(teachers)
	alone, err := f.boost(ctx, teachers, first)
	if err != nil || len(teachers) == 0 || options.Or(f.MaxDepth, 2) < 2 {
		return teachers, err
	}
	// A rule of two columns is harder to read, so such rules must do clearly better.
	stumps := len(teachers[0].stumps)
	for _, t := range teachers {
		t.allowPairs()
	}
	const clearly = 0.015
	paired, err := f.boost(ctx, teachers, first)
	for i := 0; i < len(teachers) && alone-paired < clearly*yardstick(first, alone); i++ {
		teachers[i].stopAt(stumps)
	}
	return teachers, err
}

// boost runs the teachers together, stops them where their held-out loss is least, and returns that. first is the loss without any stump.
func (f *fitting) boost(ctx context.Context, teachers []*teacher, first float64) (least float64, err error) {
	const mostRounds, patience, worthwhile = 150, 4, 1e-3
	if len(teachers) == 0 {
		return 0, nil
	}
	least, stumps := f.heldOutLoss(teachers), len(teachers[0].stumps)
	for round := 0; round < mostRounds && len(teachers[0].stumps) < stumps+patience*stumpsInARound; round++ {
		err := work.Each(ctx, f.space.Threads, len(teachers), func(_, i int) error {
			teachers[i].round()
			return nil
		})
		if err != nil {
			return 0, err
		}
		if loss := f.heldOutLoss(teachers); loss < least-worthwhile*yardstick(first, least) {
			least, stumps = loss, len(teachers[0].stumps)
		}
	}
	for _, t := range teachers {
		t.stopAt(stumps)
	}
	return least, nil
}

// yardstick is what a saving of loss is measured by: between the loss of a constant and the least so far.
// It stays near the least, or one huge effect would hide all others.
func yardstick(first, least float64) float64 {
	const farthest, rounding = 5, 1e-12
	return max(rounding*first, min(math.Sqrt(first*least), farthest*least))
}

func (f *fitting) heldOutLoss(teachers []*teacher) (loss float64) {
	for _, t := range teachers {
		loss += info.Total(f.losses(t.heldOut, t.heldOutScores))
	}
	return loss
}

// losses returns the weighted loss of each row.
func (f *fitting) losses(s *sample, scores []float64) []float64 {
	losses := make([]float64, len(scores))
	for row, score := range scores {
		losses[row] = s.weights[row] * f.loss.of(s.labels[row], score)
	}
	return losses
}

// retrained returns a teacher of other rows, which takes as many stumps of each kind.
func (t *teacher) retrained(ctx context.Context, rows *sample) *teacher {
	next := t.newTeacher(-1, rows, &sample{bins: make([][]uint16, len(rows.bins))})
	firstPair := slices.IndexFunc(t.stumps, func(s stump) bool { return s.within != nil })
	for len(next.stumps) < len(t.stumps) && ctx.Err() == nil {
		if firstPair >= 0 && len(next.stumps) == firstPair/stumpsInARound*stumpsInARound {
			next.allowPairs()
		}
		next.round()
	}
	return next
}
