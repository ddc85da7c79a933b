package report

import (
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/picture"
)

// ranking is how well one class's chance orders the rows, and where to cut that order.
type ranking struct {
	Class                    string
	Figures                  []figure
	Choices                  []choice // the cheapest cut-offs at some costs
	Cutoffs                  []cutoff // for the slider: the lowest first, and last the one that flags nothing
	AreEstimates, AreWeights bool     // the counts of the cut-offs

	auc           float64
	all, topTenth metrics.Counts
}

// ranking is nil unless the model tests something, a class is followed, and some rows have it and some do not.
func (j *judgement) ranking() *ranking {
	curve := j.byChance.Curve()
	r := &ranking{auc: curve.AUC(), all: curve.All()}
	if math.IsNaN(r.auc) || len(j.Compact.Tested) == 0 {
		return nil
	}
	r.Class, r.topTenth = className(&j.Model.Label, j.class), curve.Top(0.1)
	r.Figures = []figure{r.lift(curve), r.roc(curve.Thinned(evenSteps)), r.calibration(curve)}
	r.Cutoffs, r.AreEstimates, r.AreWeights = j.cutoffs(curve), len(j.asItIs) > 0, j.isWeighted
	r.Choices = choices(r.Cutoffs, r.all)
	return r
}

func percentScale(title string, high float64) picture.Scale {
	return picture.Scale{Title: title, High: high, Unit: "%"}
}

func (r *ranking) lift(curve metrics.Curve) figure {
	var line []picture.Point
	highest := 1.0
	for share := 2.0; share <= 100; share++ {
		lift := curve.Top(share/100).Rate() / r.all.Rate()
		line, highest = append(line, picture.Point{X: share, Y: lift}), max(highest, lift)
	}
	chart := picture.NewChart("Lift", percentScale("share of rows, highest chance first", 100), picture.Scale{Title: "times the usual rate", High: 1.1 * highest, Unit: "×"})
	chart.Guide(picture.Point{X: 0, Y: 1}, picture.Point{X: 100, Y: 1})
	chart.Line(line)
	return figure{Title: "Lift", Chart: svg(chart), Caption: fmt.Sprintf("The top tenth holds %s of all rows with %s, and the top half %s. The dashed line is picking at random.",
		percent(min(1, r.topTenth.Positive/r.all.Positive)), r.Class, percent(min(1, curve.Top(0.5).Positive/r.all.Positive)))}
}

func (r *ranking) roc(curve metrics.Curve) figure {
	line := []picture.Point{{}}
	for _, c := range curve {
		line = append(line, picture.Point{X: 100 * c.Flagged.Negative / r.all.Negative, Y: 100 * c.Flagged.Positive / r.all.Positive})
	}
	chart := picture.NewChart("ROC curve", percentScale("other rows, falsely flagged", 100), percentScale("caught", 100))
	chart.Guide(picture.Point{}, picture.Point{X: 100, Y: 100})
	chart.Line(line)
	return figure{Title: "ROC curve", Chart: svg(chart), Caption: fmt.Sprintf("Of two rows, one with %s and one without, it ranks the first higher %s of the time. That is the AUC.", r.Class, percent(r.auc))}
}

func (r *ranking) calibration(curve metrics.Curve) figure {
	var dots []picture.Point
	high, bands := 1.0, curve.Calibration(10)
	for _, band := range bands {
		dots = append(dots, picture.Point{X: 100 * band.Probability, Y: 100 * band.Rate()})
		high = max(high, 110*band.Probability, 110*band.Rate())
	}
	high = min(high, 100)
	chart := picture.NewChart("Calibration", percentScale("chance that the model gave", high), percentScale("how often it happened", high))
	chart.Guide(picture.Point{}, picture.Point{X: high, Y: high})
	chart.Dots(dots)
	return figure{Title: "Calibration", Chart: svg(chart), Caption: fmt.Sprintf("Each dot is a group of rows. On the dashed line, a chance means what it says. The group with the highest chance was given %s, and it happened to %s.",
		percent(bands[0].Probability), percent(bands[0].Rate()))}
}
