package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/boost"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// isTextbook reports whether boosting is to do exactly as it is told, and no more.
func (o *Options) isTextbook() bool { return o.Trees != nil && o.LearningRate != nil }

// validates reports whether boosting holds rows out: to choose its rounds, or to calibrate a quantile.
func (o *Options) validates() bool { return o.Trees == nil || o.Loss == quantile && !o.isTextbook() }

// subsamples reports whether rounds of boosting may see only some rows.
func (o *Options) subsamples() bool {
	return valueOr(o.Subsample, 1) < 1 || o.Algorithm == boosted && !o.isTextbook()
}

// fillBoostDefaults fills only what is the same for any table, so that the
// summary's options train the same model again.
func (j *Job) fillBoostDefaults() error {
	o := &j.Options
	o.Bins = cmp.Or(o.Bins, new(usualBins))
	if o.Task == data.Regression {
		o.Loss = cmp.Or(o.Loss, squared)
	}
	if o.isTextbook() {
		o.MinLeaf, o.L2 = cmp.Or(o.MinLeaf, new(j.supportOf(20))), cmp.Or(o.L2, new(0.0))
		if o.MaxDepth == nil {
			o.MaxLeaves = cmp.Or(o.MaxLeaves, new(31))
		}
	}
	if o.Task == data.Regression && (o.BalanceClasses || o.ClassWeight != nil) {
		return errors.New(`option "class_weight" is for classes, and this is a regression; use "weight", or set "task" to "classification"`)
	}
	return j.checkBoostLabel()
}

func (j *Job) checkBoostLabel() error {
	if j.Table.Classes != nil {
		return nil
	}
	least, most := j.labelRange()
	name := suggest.Quote(j.Table.Label.Name)
	switch isPoisson := j.Options.Loss == poisson; {
	case isPoisson && least < 0:
		return fmt.Errorf(`the loss "poisson" is for counts, and %s holds the negative number %v; use another loss`, name, least)
	case isPoisson && most == 0:
		return fmt.Errorf(`the loss "poisson" needs a count above 0, and %s is always 0`, name)
	case isPoisson && most > 1e50 || max(-least, most) > 1e280:
		return fmt.Errorf("%s holds numbers too large to boost; divide it by a constant", name)
	}
	return nil
}

// A boostLearner adds trees to one another.
type boostLearner struct {
	*Job
	table *boost.Table
	loss  boost.Loss
	last  *boost.Booster // the last model's, if that is just one booster's work on all its rows
}

// fitForBoosting keeps a table within what a histogram of gradients can hold.
func (j *Job) fitForBoosting() error {
	if j.Table.Len() > boost.MostRows {
		return fmt.Errorf("boosting takes up to %d rows, and the source has %d; train on a sample, or grow a single tree", boost.MostRows, j.Table.Len())
	}
	for _, column := range j.Table.Features {
		if most := max(usualBins, valueOr(j.Options.Bins, 0)); len(column.Categories) > most {
			j.Table.Warnings = append(j.Table.Warnings, fmt.Sprintf(`Of the %d categories of %s, boosting tells the commonest %d apart, and reads the rest as NULL; "bins" raises that.`,
				len(column.Categories), suggest.Quote(column.Name), most))
			column.KeepCommonest(most)
		}
	}
	return nil
}

func (j *Job) newBoostLearner(ctx context.Context) (learner, error) {
	l := &boostLearner{Job: j, loss: j.boostLoss()}
	if !j.isInMemory() {
		if err := j.binToFile(ctx); err != nil {
			return nil, err
		}
		l.table = boost.NewFileTable(ctx, j.Table, j.file, new(j.GrowSettings()))
		return l, nil
	}
	bins, err := j.cutBins(ctx)
	if err != nil {
		return nil, err
	}
	if err := j.Reserve(int64(j.Table.Len()) * (2*binned.CodeBytes(bins)*int64(len(bins)) - 24)); err != nil {
		return nil, err
	}
	l.table, err = boost.NewTable(ctx, j.Table, j.Rows, bins, new(j.GrowSettings()))
	return l, err
}

func (j *Job) boostLoss() boost.Loss {
	switch o := &j.Options; {
	case len(j.Table.Label.Categories) == 2:
		return boost.Logistic{}
	case j.Table.Classes != nil:
		return boost.Multinomial{}
	case o.Loss == poisson:
		return boost.Poisson{Scale: j.labelScale}
	case o.Loss == squared:
		return boost.Squared{}
	}
	return boost.Quantile(valueOr(j.Options.Quantile, 0.5))
}

// scores is how many scores a row has, and so how many trees a round.
func (l *boostLearner) scores() int {
	if l.loss.Link() == model.Softmax {
		return len(l.Table.Label.Categories)
	}
	return 1
}

func (l *boostLearner) fit(ctx context.Context, rows []int32) (m *model.Model, err error) {
	m = &model.Model{Header: l.Header()}
	m.Combination = model.Combination{Combine: model.Sum, Link: l.loss.Link(), Start: make([]float64, l.scores())}
	options := l.Options
	options.Threads, options.MaxMemoryMB = 0, 0
	if m.Report.Options, err = options.MarshalJSON(); err != nil {
		return nil, err
	}
	plan := l.plan(l.count(rows))
	l.last = nil
	var held *heldOut
	if plan.folds > 0 {
		if held, err = l.validate(ctx, plan, rows); err != nil {
			return nil, err
		}
	}
	if held != nil && l.Options.Trees == nil {
		held.addTo(m)
	} else if err := l.boostAll(ctx, m, plan, rows); err != nil {
		return nil, err
	}
	if held != nil {
		l.calibrate(m, held)
	}
	return m, l.finish(m)
}

// boostAll fits one booster to all the rows, for a known number of rounds.
func (l *boostLearner) boostAll(ctx context.Context, m *model.Model, plan boostPlan, rows []int32) error {
	settings := plan.kinds[0]
	base, err := l.checkBoosters(1, settings)
	if err != nil {
		return err
	}
	b := boost.New(ctx, l.table, l.loss, rows, nil, settings)
	for round := range plan.stopping.Most {
		work.Phase(ctx, fmt.Sprintf("boosting: round %d of %d", round+1, plan.stopping.Most))
		if err := cmp.Or(b.Round(ctx), l.Limits.Memory.CheckSoFar(base+b.Bytes)); err != nil {
			return err
		}
	}
	addBooster(m, b, 1, 0)
	if plan.folds == 0 {
		l.last = b
	}
	return nil
}

// checkBoosters refuses boosters that will not fit, and gives the memory in use with them.
func (l *boostLearner) checkBoosters(n int, s boost.Settings) (int64, error) {
	bytes := l.bytes + int64(n)*boost.Bytes(l.table, l.scores(), s.MaxLeaves, s.Limits)
	return bytes, l.Limits.Memory.Check(bytes)
}

// addBooster adds a share of a booster's scores to a model's, whose boosters
// have the share before. The start is a running mean, so equal starts stay exact.
func addBooster(m *model.Model, b *boost.Booster, share, before float64) {
	for i, start := range b.Start {
		m.Start[i] += share / (share + before) * (start - m.Start[i])
	}
	for _, t := range b.Trees {
		for i := range t {
			t[i].Mean *= share
			t[i].Gain *= share
		}
	}
	m.Trees = append(m.Trees, b.Trees...)
}

// finish puts a model's scores in the label's units, and takes the class weights out of its probabilities.
func (l *boostLearner) finish(m *model.Model) error {
	unit := 1.0
	if m.Link == model.Identity {
		unit = m.Scale
	} else {
		m.Scale = 1
	}
	isSane := true
	for i := range m.Start {
		m.Start[i] *= unit
		if weights := m.ClassWeights; weights != nil && m.Link == model.Logit {
			m.Start[i] -= math.Log(weights[1] / weights[0])
		} else if weights != nil {
			m.Start[i] -= math.Log(weights[i])
		}
	}
	for _, t := range m.Trees {
		for i := range t {
			t[i].Mean *= unit
			isSane = isSane && math.Abs(t[i].Mean) <= model.MostAddend && t[i].Gain <= math.MaxFloat64
		}
	}
	if !isSane {
		return errors.New(`boosting ran away; lower "learning_rate", or raise "l2"`)
	}
	return nil
}

// answer is the class or the number that a booster's scores give. Class weights are in them already.
func (l *boostLearner) answer(scores []float64) float64 {
	switch l.loss.Link() {
	case model.Identity:
		return scores[0] * l.labelScale
	case model.Log:
		return math.Exp(scores[0])
	case model.Logit:
		return float64(data.Bool(scores[0] > 1e-12).Int())
	}
	return float64(slices.Index(scores, slices.Max(scores)))
}

func (l *boostLearner) judge(ctx context.Context, m *model.Model) ([]bool, error) {
	work.Phase(ctx, "scoring")
	t, compact := l.newTally(), predict.Compile(m)
	// add scores some rows: by the scores that the last booster has kept, if it is the model.
	add := func(rows []int32, values func(i int, x []float64), outcome func(i int) data.Outcome) (err error) {
		var answers []float64
		if l.last == nil {
			answers, err = compact.Answers(ctx, l.Limits.Threads, len(rows), values)
		} else {
			for scores := range slices.Chunk(l.last.Scores(ctx, nil, rows), l.scores()) {
				answers = append(answers, l.answer(scores))
			}
		}
		for i, answer := range answers {
			t.add(outcome(i), answer)
		}
		return err
	}
	if l.file == nil {
		for rows := range slices.Chunk(l.summingOrder(), 1<<14) {
			if err := add(rows, func(i int, x []float64) { l.Table.Row(int(rows[i]), x) }, func(i int) data.Outcome { return l.outcome(rows[i]) }); err != nil {
				return nil, err
			}
		}
	} else {
		for b := range l.file.Blocks(ctx, new(spill.Block), 0, l.file.Len) {
			rows := data.UpTo(int32(b.Len))
			for i := range rows {
				rows[i] += int32(b.Start)
			}
			if err := add(rows, func(i int, x []float64) { l.file.Values(b, i, x) }, func(i int) data.Outcome { return l.file.Outcome(b, i) }); err != nil {
				return nil, err
			}
		}
	}
	m.Report.TrainingScore = t.Score()
	return t.predicted, nil
}
