package report

import (
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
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
	o := opening{Kind: "decision tree", Label: sqltext.Visible(m.Label.Name), What: "a number", Rows: j.whichRows(), IsFlattered: j.isTraining && j.folds == 0}
	switch trees := brief(float64(len(m.Trees))); m.Kind.(type) {
	case model.Forest:
		o.Kind = "forest of " + trees + " decision trees"
	case model.Boosted:
		o.Kind = "boosted model of " + trees + " decision trees"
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
	if share := j.options.Quantile; share != nil {
		j.openOnQuantile(&o, *share)
	} else if p.Numbers != nil {
		j.openOnNumbers(&o, p.Numbers)
	} else {
		j.openOnClasses(&o, p.Ranking)
	}
	return o
}

func (j *judgement) openOnClasses(o *opening, r *ranking) {
	guess := j.Model.Label.Categories[j.Model.Report.Commonest]
	scores, _ := j.ByClass()
	right, all := 0.0, 0.0
	for _, class := range scores {
		all += class.Support
		if value.Compare(class.Class, guess) == 0 {
			right = class.Support
		}
	}
	ours, guessing := percent(j.Score()), percent(right/all)
	o.Verdict = fmt.Sprintf("It is right for %s of rows. Always guessing %s is right for %s", ours, quoted(word(guess)), guessing)
	if ours == guessing || j.Score() < right/all {
		o.Verdict += ", so by this measure the model is no better than guessing"
	}
	o.Verdict += "."
	o.Figures = []headline{{ours, "predicted right"}, {guessing, "right by always guessing " + quoted(word(guess))}}
	if r == nil {
		o.Figures = append(o.Figures, headline{percent(j.BalancedAccuracy()), "of a class is found, on average"})
		return
	}
	o.Verdict += fmt.Sprintf(" Of all rows, %s have %s; of the tenth that it ranks highest, %s do.", percent(r.all.Rate()), r.Class, percent(r.topTenth.Rate()))
	o.Figures = append(o.Figures,
		headline{fmt.Sprintf("%.1f×", r.topTenth.Rate()/r.all.Rate()), "the usual rate, in its top tenth"},
		headline{fmt.Sprintf("%.3f", r.auc), "AUC: 0.5 is chance, 1 is perfect"})
}

func (j *judgement) openOnNumbers(o *opening, n *numbers) {
	o.Verdict = fmt.Sprintf("On average it is off by %s. Always guessing the average, %s, is off by %s", brief(j.MAE()), briefBeside(n.mean, n.guessingError), brief(n.guessingError))
	if j.MAE() >= n.guessingError {
		o.Verdict += ", so by this measure the model is no better than guessing"
	}
	o.Verdict += "."
	o.Figures = []headline{
		{brief(j.MAE()), "average error"}, {brief(n.guessingError), "error of always guessing"},
		{fmt.Sprintf("%#.3g", j.Score()), "R²: 0 is guessing, 1 is perfect"},
	}
}

// openOnQuantile judges a bound, which is meant to be off on average.
func (j *judgement) openOnQuantile(o *opening, share float64) {
	guess := j.quantiles(func(a answer) float64 { return a.actual }, share)[0]
	pinball := func(miss float64) float64 { return max(share*miss, (share-1)*miss) }
	var total, covered, ours, guessing float64
	for _, a := range j.answers {
		total += a.weight
		ours += a.weight * pinball(a.actual-a.predicted)
		guessing += a.weight * pinball(a.actual-guess)
		if a.actual <= a.predicted {
			covered += a.weight
		}
	}
	o.Verdict = fmt.Sprintf("It aims at a bound that %s of rows do not exceed, and %s do not. Its error, weighted for that aim, is %s; that of always guessing %s is %s.",
		percent(share), percent(covered/total), brief(ours/total), brief(guess), brief(guessing/total))
	o.Figures = []headline{
		{percent(covered / total), "within the bound; the aim is " + percent(share)},
		{brief(ours / total), "weighted error (pinball loss)"}, {brief(guessing / total), "weighted error of always guessing"},
	}
}

func (j *judgement) whichRows() string {
	which := rows(float64(j.Rows))
	if j.Table != "" {
		which += " of " + sqltext.Visible(j.Table)
	}
	var text string
	switch {
	case j.folds > 0 && j.options.Time != "":
		text = fmt.Sprintf("The figures are cross-validated on the later %s. These were parted into %d periods by %s, and each was predicted by a model with the same options that had seen only earlier rows.",
			which, j.folds, sqltext.Visible(j.options.Time))
	case j.folds > 0:
		text = fmt.Sprintf("The figures are cross-validated on %s. These were parted into %d folds, and each fold was predicted by a model with the same options that had not seen it.", which, j.folds)
	case j.isTraining:
		text = fmt.Sprintf("The figures are from the %s that the model was trained on, so they flatter it. Expect worse on new rows.", which)
	default:
		text = fmt.Sprintf("The figures are from %s. The model was trained on %s; the figures hold for new rows only if those were others.", which, rows(float64(j.Model.Report.Rows)))
	}
	if j.folds > 0 && j.options.Group != "" {
		text += " Rows with the same " + sqltext.Visible(j.options.Group) + " were kept in one fold."
	}
	const fewRows = 200
	if j.Rows < fewRows {
		text += " With so few rows, they are rough."
	}
	if j.isWeighted {
		text += " Each row counts by its weight, " + sqltext.Visible(j.Model.WeightColumn()) + "."
	}
	return text
}
