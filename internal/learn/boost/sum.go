package boost

import (
	"errors"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
)

// A sum is shares of some boosters' scores.
type sum struct {
	model.Boosted
	trees []model.Tree
	share float64 // of all that have been added
}

// add takes over a booster's trees. The start is a running mean, so equal starts stay exact.
func (s *sum) add(b *booster, share float64) {
	s.share += share
	for i, start := range b.start {
		s.Start[i] += share / s.share * (start - s.Start[i])
	}
	for _, t := range b.trees {
		for i := range t {
			t[i].Value *= share
			t[i].Gain *= share
		}
	}
	s.trees = append(s.trees, b.trees...)
}

// finish makes a model of a sum. It puts the scores in the label's units, and takes the class weights out of the probabilities.
func (f *fitting) finish(s *sum, m *model.Model) error {
	for len(s.trees) < len(s.Start) { // the format needs trees, so a constant gets a round that adds nothing
		s.trees = append(s.trees, model.Tree{{Parent: model.None, End: 1, Feature: model.None, Support: f.Rows.Evidence() * f.Weighing.Unit}})
	}
	m.Trees, m.Kind = s.trees, s.Boosted
	unit := 1.0
	if s.Link == model.Identity {
		unit = m.Scale
	} else {
		m.Scale = 1
	}
	for i := range s.Start {
		s.Start[i] = s.Start[i]*unit + math.Log(f.event)
		if weights := m.ClassWeights; weights != nil && s.Link == model.Logit {
			s.Start[i] -= math.Log(weights[1] / weights[0])
		} else if weights != nil {
			s.Start[i] -= math.Log(weights[i])
		}
	}
	for _, t := range m.Trees {
		for i := range t {
			t[i].Value *= unit
			if isSane := math.Abs(t[i].Value) <= model.MostAddend && t[i].Gain <= math.MaxFloat64; !isSane {
				return errors.New(`boosting ran away; lower "learning_rate", or raise "l2"`)
			}
		}
		if !f.IsTextbookBoosting() {
			model.Coarsen(t)
		}
	}
	return nil
}
