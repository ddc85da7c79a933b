package report

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// card is a scorecard's sheet, and the form that adds it up.
type card struct {
	show.Sheet
	Terms   []cardTerm
	Chances []chance
	Form    *form // nil if it would list people
	Sum     sum
}

type cardTerm struct {
	Columns string
	Lines   []cardLine
}

type cardLine struct {
	show.Entry
	Rows         string
	Nodes        []int   // among those of the form
	Left, Length float64 // of its bar
}

// A chance is what a total of points means.
type chance struct{ Points, Percent string }

// sum tells the script how to add a card up: see Sum in page.js.
type sum struct {
	Start      float64  `json:"start"`
	Multiplies bool     `json:"multiplies"`
	ToDouble   int      `json:"toDouble"`
	Classes    []string `json:"classes"`
	Even       float64  `json:"even"`
	Label      string   `json:"label"`
}

func (j *judgement) card(own *model.Card) *card {
	m := j.Model
	c := &card{Sheet: show.Wording{Null: "a blank", HidesPeople: true}.Sheet(m, own)}
	c.Sum = sum{Start: own.Start, Multiplies: own.Multiplies(), ToDouble: model.PointsToDouble, Label: c.Label}
	roots := []int{0}
	for i, t := range m.Trees {
		roots = append(roots, roots[i]+len(t))
	}
	for _, term := range c.Sheet.Terms {
		var lines []cardLine
		for _, e := range term.Entries {
			line := cardLine{Entry: e, Rows: size(e.Support, !m.CountsRows()), Left: length((1 + min(0, e.Strength)) / 2), Length: length(math.Abs(e.Strength) / 2)}
			for _, leaf := range e.Lines {
				line.Nodes = append(line.Nodes, roots[leaf.Tree]+leaf.Node)
			}
			lines = append(lines, line)
		}
		c.Terms = append(c.Terms, cardTerm{term.Columns, lines})
	}
	if !m.IsRegression() {
		c.Sum.Classes, c.Sum.Even = []string{word(m.Label.Categories[0]), word(m.Label.Categories[1])}, own.Cutoff
		c.Chances = chances(own)
	}
	w := wording{people: map[*schema.Feature]bool{}}
	if c.Form = j.form(&w); c.Form != nil {
		for _, line := range own.Lines() {
			c.Form.Nodes[roots[line.Tree]+line.Node].Points = line.Points
		}
	}
	return c
}

// chances lists totals from where the card's lowest lies, or from a chance of one in a thousand.
func chances(c *model.Card) (list []chance) {
	const columns, farthest = 9, 10 * model.PointsToDouble
	lowest, highest := c.Start, c.Start
	for _, lines := range c.Terms {
		least, most := 0.0, 0.0
		for _, line := range lines {
			least, most = min(least, line.Points), max(most, line.Points)
		}
		lowest, highest = lowest+least, highest+most
	}
	lowest, highest = max(lowest, -farthest), min(highest, farthest)
	step := model.PointsToDouble / 2 * max(1, math.Ceil((highest-lowest)/columns/(model.PointsToDouble/2)))
	for points := math.Ceil(lowest/step) * step; points <= highest; points += step {
		list = append(list, chance{show.Grouped(points), percent(1 / (1 + math.Exp(-c.ScoreOf(points))))})
	}
	return list
}
