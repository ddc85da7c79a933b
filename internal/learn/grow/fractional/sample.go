// Package fractional is the Splitter that treats unknown values as C4.5 does.
//
// A feature's gain is taken on the rows that know it. A row that does not know it
// goes down every branch, each taking a fraction of it. As a row can so be in many
// nodes, each node has its own list of rows and sorts them anew, which is slow
// and plain.
package fractional

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
)

// A Sample is rows of a table, each of which may count only in part.
type Sample struct{ dataset.Sample }

func (s Sample) fraction(i int) float64 {
	if s.Fractions == nil {
		return 1
	}
	return s.Fractions[i]
}

// add takes a part of the i-th row of another sample, unless that is too small to weigh anything.
func (s *Sample) add(from Sample, i int, part float64) {
	const negligible = 1e-100
	if fraction := from.fraction(i) * part; fraction > negligible {
		s.Rows, s.Fractions = append(s.Rows, from.Rows[i]), append(s.Fractions, fraction)
	}
}

func (s Sample) support() (support float64) {
	for i, row := range s.Rows {
		support += s.Weight(row) * s.fraction(i)
	}
	return support
}

func (s Sample) empty() Sample { return Sample{dataset.Sample{Table: s.Table}} }

func (s Sample) value(feature, i int) float64 {
	return s.Value(s.Rows[i], feature)
}

// Known is the rows that have a value for a feature.
func (s Sample) Known(feature int) Sample {
	known := s.empty()
	for i := range s.Rows {
		if !math.IsNaN(s.value(feature, i)) {
			known.add(s, i, 1)
		}
	}
	return known
}

// Sort puts each row in the branch whose condition it meets. It also gives the rows that meet none.
func (s Sample) Sort(feature int, conditions []model.Condition) (branches []Sample, rest Sample) {
	parts, branchOf := slices.Repeat([]Sample{s.empty()}, 1+len(conditions)), predict.BranchFinder(conditions)
	for i := range s.Rows {
		parts[1+branchOf(s.value(feature, i))].add(s, i, 1)
	}
	return parts[1:], parts[0]
}

// Divide is Sort, but a row that does not know the feature goes down every branch,
// divided as the other rows are.
func (s Sample) Divide(feature int, conditions []model.Condition) []Sample {
	branches, rest := s.Sort(feature, conditions)
	known := 0.0
	for _, branch := range branches {
		known += branch.support()
	}
	for b := range branches {
		share := branches[b].support() / known
		for i := range rest.Rows {
			if math.IsNaN(rest.value(feature, i)) {
				branches[b].add(rest, i, share)
			}
		}
	}
	return branches
}
