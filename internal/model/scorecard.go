package model

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Scorecard is a sum of a few tiny trees, each on one column or two, whose leaves are its lines. It is stored, scored and explained as
// boosted trees are. Only people see it otherwise: in points, which they can add up with a pencil.
type Scorecard struct{ Boosted }

// PointsToDouble is how many points double the odds of a class.
const PointsToDouble = 20

// scoreOfAPoint is ln 2 / PointsToDouble, in few enough bits that whole points add up exactly. A total of 0 is then a tie in any order.
var scoreOfAPoint = math.Round(math.Ln2/PointsToDouble*(1<<42)) / (1 << 42)

func (Scorecard) Name() string          { return "scorecard" }
func (c Scorecard) describe(s *Summary) { s.Start = new(c.PointsOf(c.Start[0])) }

// ScoreOf returns what some points add to the score. Under the link Log they are a factor.
func (c Scorecard) ScoreOf(points float64) float64 {
	switch c.Link {
	case Logit:
		return points * scoreOfAPoint
	case Log:
		return math.Log(points)
	}
	return points
}

// PointsOf is the reverse of ScoreOf.
func (c Scorecard) PointsOf(score float64) float64 {
	const sureDigits = 12
	switch c.Link {
	case Logit:
		score /= scoreOfAPoint
	case Log:
		score = math.Exp(score)
	default:
		return score
	}
	return value.Round(score, sureDigits) + 0
}

// Multiplies reports whether the lines are factors.
func (c Scorecard) Multiplies() bool { return c.Link == Log }

func (c Scorecard) shown(m *Model, number int) (*Model, Tree) {
	shown, t := c.Boosted.shown(m, number)
	shown.Label.Name = "points for " + m.Label.Name
	for i := range t {
		t[i].Value = c.PointsOf(t[i].Value)
	}
	return shown, t
}

// A Card is a scorecard as people read it.
type Card struct {
	Scorecard
	Start float64 // points
	// Cutoff is the total above which the later class is predicted.
	Cutoff float64
	// Terms has the most important first. A row meets one line of each.
	Terms []Term
}

// A Term is the lines of one tree.
type Term []Line

// IsPair reports whether the term is a rule of two columns. Only one of its lines then has points.
func (t Term) IsPair() bool {
	return slices.ContainsFunc(t, func(l Line) bool { return len(l.Region) > 1 })
}

// A Line is a leaf of a scorecard.
type Line struct {
	Region
	Tree, Node    int
	Score, Points float64
	Support       float64
}

// Is reports whether two lines of one card are the same.
func (l Line) Is(other Line) bool { return l.Tree == other.Tree && l.Node == other.Node }

// Lines lists the lines of all terms.
func (c *Card) Lines() []Line { return slices.Concat(c.Terms...) }

// Card returns nil unless the model is a scorecard.
func (m *Model) Card() *Card {
	kind, isCard := m.Kind.(Scorecard)
	if !isCard {
		return nil
	}
	card := &Card{Scorecard: kind, Start: kind.PointsOf(kind.Start[0])}
	if !m.IsRegression() {
		card.Cutoff = math.Floor(kind.PointsOf(math.Log(m.VoteWeight(0) / m.VoteWeight(1))))
	}
	for number, t := range m.Trees {
		var lines Term
		for node, region := range t.Regions() {
			if node > 0 && t[node].IsLeaf() {
				lines = append(lines, Line{slices.Clone(region), number, node, t[node].Value, kind.PointsOf(t[node].Value), t[node].Support})
			}
		}
		if lines != nil {
			card.Terms = append(card.Terms, lines)
		}
	}
	return card
}

// Met returns the line of each term that an encoded row meets. The row must have been through ReadUnknowns.
func (c *Card) Met(row []float64) (met []Line) {
	for _, lines := range c.Terms {
		for _, line := range lines {
			if !slices.ContainsFunc(line.Region, func(b Bound) bool { return !b.Holds(row[b.Feature]) }) {
				met = append(met, line)
			}
		}
	}
	return met
}

// Total returns the points of a row that meets some lines.
func (c *Card) Total(met []Line) float64 {
	const sureDigits = 14
	total := c.Start
	for _, line := range met {
		if c.Multiplies() {
			total *= line.Points
		} else {
			total += line.Points
		}
	}
	return value.Round(total, sureDigits)
}
