package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An opening says what is predicted, how well, and on which rows.
type opening struct {
	Kind, Label string
	What        string // follows the label
	Verdict     string
	Rows        string
	IsFlattered bool // the model is judged on rows that it has seen
	Figures     []headline
}

type headline struct{ Figure, Meaning string }

func (j *judgement) opening(p *page) opening {
	m := j.Model
	o := opening{Kind: "decision tree", Label: sqltext.Visible(m.Label.Name), What: "a number", Rows: j.whichRows(), IsFlattered: j.folds == 0 && (j.isTraining || j.overlap.Shared() > 0)}
	trees := brief(float64(len(m.Trees))) + " decision trees"
	if len(m.Trees) == 1 {
		trees = "one decision tree"
	}
	switch m.Kind.(type) {
	case model.Forest:
		o.Kind = "forest of " + trees
	case model.Scorecard:
		o.Kind = "scorecard"
	case model.Boosted:
		o.Kind = "boosted model of " + trees
	}
	const fewClasses = 4
	if classes := m.Label.Categories; len(classes) > fewClasses {
		o.What = "one of " + brief(float64(len(classes))) + " classes"
	} else if !m.IsRegression() {
		var names []string
		for _, class := range classes {
			names = append(names, word(class))
		}
		o.What = list(names, "or")
	}
	o.What = "(" + o.What + ") from " + show.Plural(len(m.Columns()), "column", "columns")
	if f := m.Forecast; f != nil {
		o.Kind, o.What = "forecast", "in steps of "+f.Span(f.TimeColumn(), 1)
		if len(f.Series) > 1 {
			o.What = "for " + brief(float64(len(f.Series))) + " series, " + o.What
		}
	}
	if p.Numbers == nil {
		j.openOnClasses(&o, p.Ranking)
	} else if !j.openOnForecast(&o) {
		j.openOnNumbers(&o)
	}
	return o
}

func (j *judgement) openOnClasses(o *opening, r *ranking) {
	guess := j.Model.Label.Categories[j.Model.Report.Commonest]
	baseline := j.ShareOf(guess)
	ours, guessing := percent(j.Score()), percent(baseline)
	o.Verdict = fmt.Sprintf("It is right for %s of %s. Always guessing %s is right for %s", ours, j.whole(), quoted(word(guess)), guessing)
	if j.Score() <= baseline {
		o.Verdict += ", so by this measure the model is no better than guessing"
	} else if ours == guessing {
		o.Verdict += ", so by this measure the model is hardly better than guessing"
	}
	o.Verdict += "."
	o.Figures = []headline{{ours, "predicted right"}, {guessing, "right by always guessing " + quoted(word(guess))}}
	if r == nil {
		o.Figures = append(o.Figures, headline{percent(j.BalancedAccuracy()), "predicted right, if all classes count alike"})
		return
	}
	o.Verdict += fmt.Sprintf(" Of all %s, %s have %s; of the tenth that it ranks highest, %s do.", j.whole(), percent(r.all.Rate()), r.Class, percent(r.topTenth.Rate()))
	o.Figures = append(o.Figures,
		headline{fmt.Sprintf("%.1f×", r.topTenth.Rate()/r.all.Rate()), "the usual rate, in its top tenth"},
		headline{upToOne(r.auc), "AUC: 0.5 is chance, 1 is perfect"})
}

// openOnNumbers sets the model beside the best constant, in the loss that it was trained for. By
// another measure a model that has learnt nothing can seem to win, as the median beats the mean.
func (j *judgement) openOnNumbers(o *opening) {
	m, aim := j.ownMeasure(), j.Model.Aim()
	guessing := m.of(j.errorsOf(m.guess))
	o.Verdict = fmt.Sprintf("Its %s is %s. That of the best single guess for these rows, %s, is %s", m.name, brief(m.ours), briefBeside(m.guess, j.RMSE()), brief(guessing))
	if m.ours >= guessing*(1-info.Tie) {
		o.Verdict += ", so by this measure the model is no better than guessing"
	}
	o.Verdict += "."
	o.Figures = []headline{{brief(m.ours), m.name}, {brief(guessing), "the same, of always guessing"}}
	if aim.Quantile == nil {
		o.Figures = append(o.Figures, headline{upToOne(j.Score()), "R²: 1 is perfect, 0 is as good as these rows' average"})
		return
	}
	share, covered := value.FormatNumber(value.Round(100**aim.Quantile, 12))+"%", percent(j.Coverage())
	o.Verdict = fmt.Sprintf("It gives a bound that %s of %s should stay at or below, and here %s do. %s", share, j.whole(), covered, o.Verdict)
	o.Figures = slices.Insert(o.Figures, 0, headline{covered, "at or below the bound; the aim is " + share})
}

// A measure is a loss in the reader's words, with the constant that has the least of it.
type measure struct {
	name        string
	ours, guess float64
	of          func(*metrics.Losses) float64
}

func (j *judgement) ownMeasure() measure {
	var weight, mean float64
	for _, a := range j.answers {
		weight += a.weight
		mean += (a.actual/2 - mean/2) * (2 * a.weight / weight)
	}
	quantile := func(share float64) float64 { return j.quantiles(func(a answer) float64 { return a.actual }, share)[0] }
	switch aim := j.Model.Aim(); {
	case aim.Quantile != nil:
		return measure{"weighted error (pinball loss)", j.Pinball(), quantile(*aim.Quantile), (*metrics.Losses).Pinball}
	case aim.Loss == "absolute":
		return measure{"average error", j.MAE(), quantile(0.5), (*metrics.Losses).MAE}
	case (aim.Loss == "poisson" || aim.Loss == "tweedie") && !math.IsNaN(j.Deviance()):
		return measure{"error (mean deviance)", j.Deviance(), mean, (*metrics.Losses).Deviance}
	}
	return measure{"typical error (root mean square)", j.RMSE(), mean, (*metrics.Losses).RMSE}
}

func (j *judgement) errorsOf(guess float64) *metrics.Losses {
	losses := metrics.NewLosses(j.Model.Header)
	for _, a := range j.answers {
		losses.Add(a.actual, guess, a.weight)
	}
	return losses
}

// whole is what the page's shares are of.
func (j *judgement) whole() string {
	if j.isWeighted {
		return "weighted rows"
	}
	return "rows"
}

func (j *judgement) whichRows() string {
	which := rows(float64(j.Rows))
	if j.Table != "" {
		which += " of " + sqltext.Visible(j.Table)
	}
	var text string
	switch {
	case j.folds > 0 && j.Model.Forecast != nil:
		text = fmt.Sprintf("The figures are from a backtest on the latest %s. These were parted into %d stretches of time, and each was forecast by a model with the same options that had seen only earlier rows.", which, j.folds)
	case j.folds > 0 && j.options.Time != "":
		text = fmt.Sprintf("The figures are cross-validated on the later %s. These were parted into %d periods by %s, and each was predicted by a model with the same options that had seen only earlier rows.",
			which, j.folds, sqltext.Visible(j.options.Time))
	case j.folds > 0:
		text = fmt.Sprintf("The figures are cross-validated on %s. These were parted into %d folds, and each fold was predicted by a model with the same options that had not seen it.", which, j.folds)
	case j.overlap.Shared() > 0 && !j.isTraining:
		text = fmt.Sprintf("The figures are from %s. It seems that the model was trained on %s of them, so the figures may flatter it. Expect worse on new rows.", which, j.overlap.HowMany())
	case j.isTraining:
		text = fmt.Sprintf("The figures are from the %s that the model was trained on, so they flatter it. Expect worse on new rows.", which)
	case j.Model.IsImported():
		text = fmt.Sprintf("The figures are from %s. The model was trained by another library; the figures hold for new rows only if it has not seen these.", which)
	default:
		text = fmt.Sprintf("The figures are from %s. The model was trained on %s; the figures hold for new rows only if those were others.", which, rows(float64(j.Model.Report.Rows)))
	}
	if j.folds > 0 && j.options.Group != "" {
		text += " Rows with the same " + sqltext.Visible(j.options.Group) + " were kept in one fold."
	}
	if j.folds > 0 {
		text += " The answers of all folds are counted together."
	}
	if j.isTraining && j.overlap.IsGuess() {
		text += " That these are the training rows is a guess, from their number and score."
	}
	const fewRows = 200
	if j.Rows < fewRows {
		text += " With so few rows, they are rough."
	}
	if j.isWeighted {
		text += " Each row counts by its weight, " + sqltext.Visible(j.Model.WeightColumn()) + "."
	}
	if j.passedOver.LacksWeights {
		text += " These rows lack the column of weights, " + sqltext.Visible(j.Model.WeightColumn()) + ", so each counts once."
	}
	if skipped := j.passedOver.Unlabelled; skipped > 0 {
		text += " Left out for having no " + sqltext.Visible(j.Model.Label.Name) + ": " + rows(float64(skipped)) + "."
	}
	if skipped := j.passedOver.Weightless; skipped > 0 {
		text += " Left out for having no weight: " + rows(float64(skipped)) + "."
	}
	return text
}
