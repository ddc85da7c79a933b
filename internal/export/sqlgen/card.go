package sqlgen

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// cardFormula has the points that a scorecard shows, so that a reader can check one against the other.
type cardFormula struct {
	w *writer
	*model.Card
}

// number is the total of the points.
func (c cardFormula) number() string {
	operator := "\n+ "
	if c.Multiplies() {
		operator = "\n* "
	}
	parts := []string{c.points(c.Start)}
	for _, term := range c.Terms {
		parts = append(parts, "CASE"+c.cases(term)+"\n    ELSE "+c.points(c.PointsOf(0))+" END")
	}
	return "(" + sqltext.Join(parts, operator) + ")"
}

func (c cardFormula) cases(term model.Term) (sql string) {
	w, d := c.w, c.w.dialect
	add := func(line model.Line, conditions ...string) {
		sql += "\n    " + w.when(conditions) + c.points(line.Points)
	}
	f := &w.Features[term[0].Region[0].Feature]
	isLadder := !term.IsPair() && f.Kind != schema.Categorical
	if null := slices.IndexFunc(term, func(l model.Line) bool { return l.Region[0].Null }); isLadder && null >= 0 {
		add(term[null], condition(d, f, &model.Condition{Null: true}))
		if _, isSQLite := d.(exactSQLite); isSQLite && f.TakesNumbers() && f.Derivation == nil {
			d = numbersOnly{}
		}
	}
	for _, line := range term {
		// The lines of a number ascend, so each needs only one end.
		switch step := line.Region[0].Condition; {
		case isLadder && step.HasHigh():
			add(line, condition(d, f, new(model.Between(math.Inf(-1), step.High))))
		case line.Score == 0:
		case !isLadder:
			add(line, terms(d, w.Model, line.Region)...)
		case step.HasNumbers():
			add(line, condition(d, f, new(model.Between(step.Low, step.High))))
		}
	}
	return sql
}

// numbersOnly is exactSQLite for a cell that is known to spell a number.
type numbersOnly struct{ exactSQLite }

func (numbersOnly) operand(f *schema.Feature, _ *model.Condition) string {
	return "CAST(" + sqltext.StrictName(f.Name) + " AS NUMERIC)"
}

func (c cardFormula) points(x float64) string {
	if c.Link == model.Logit {
		return value.FormatNumber(x)
	}
	return c.w.number(x)
}

func (c cardFormula) probability(class int) string {
	perPoint := c.ScoreOf(1)
	if class == 1 {
		perPoint = -perPoint
	}
	return "(1 / (1 + " + c.w.exp(c.w.number(perPoint)+" * "+c.number()) + "))"
}

func (c cardFormula) rank(class int, weight float64) string {
	return c.probability(class) + " * " + c.w.number(weight)
}

func (c cardFormula) laterWins(_, _ float64) string { return c.number() + " > " + c.points(c.Cutoff) }
