package sqlgen

import (
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// pointed is the formula of a scorecard. It has the points that the card shows, so that a reader can check one against the other.
type pointed struct {
	w *writer
	*model.Card
}

// number is the total of the points.
func (p pointed) number() string {
	w, operator := p.w, "\n+ "
	if p.Multiplies() {
		operator = "\n* "
	}
	parts := []string{w.number(p.Start)}
	for _, lines := range p.Terms {
		var cases strings.Builder
		for _, line := range lines {
			region := slices.Clone(line.Region)
			// The lines of a number ascend, so each needs only its upper end.
			isRung := !lines.IsPair() && region[0].HasHigh()
			if isRung {
				region[0].Low = math.Inf(-1)
			}
			if line.Score != 0 || isRung {
				cases.WriteString("\n    " + w.when(terms(w.dialect, w.Model, region)) + p.points(line.Points))
			}
		}
		parts = append(parts, "CASE"+cases.String()+"\n    ELSE "+p.points(p.PointsOf(0))+" END")
	}
	return "(" + sqltext.Join(parts, operator) + ")"
}

func (p pointed) points(x float64) string {
	if p.Link == model.Logit {
		return value.FormatNumber(x)
	}
	return p.w.number(x)
}

func (p pointed) probability(class int) string {
	perPoint := p.ScoreOf(1)
	if class == 1 {
		perPoint = -perPoint
	}
	return "(1 / (1 + " + p.w.exp(p.w.number(perPoint)+" * "+p.number()) + "))"
}

func (p pointed) rank(class int, weight float64) string {
	return p.probability(class) + " * " + p.w.number(weight)
}

func (p pointed) laterWins(earlier, later float64) string {
	return p.number() + " > " + p.points(math.Floor(p.PointsOf(math.Log(earlier/later))))
}
