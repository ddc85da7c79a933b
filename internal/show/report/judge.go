package report

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/drift"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/evaluate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/explain"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model/predict"
	"github.com/sqlite-dtree/sqlite-dtree/internal/study/crossvalidate"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// A judgement is how a model did, or models like it on the rows that they did not see.
type judgement struct {
	*Request
	*metrics.Evaluation
	options options.Options // that train the model again
	class   int             // of the model, whose chance is followed; or model.None

	folds      int  // 0 unless the figures are cross-validated
	isTraining bool // the source is taken for the training rows
	canTrain   bool // it has the columns of the options "weight", "group" and "time"
	isWeighted bool
	passedOver schema.PassedOver
	overlap    evaluate.Overlap
	changes    []drift.Change // of the columns, unless these are the training rows

	featureWarnings []string // of the source's values that the model does not know

	tracks   []*track // of a forecast
	byChance metrics.Ranking
	asItIs   metrics.Curve       // of a single tree itself, where the figures are cross-validated
	answers  []answer            // in a regression: all, or a sample
	sample   *explain.Background // for the dependence on features
	sampled  int                 // the rows that it was drawn from
}

// An answer is a predicted number beside the truth.
type answer struct{ predicted, actual, weight float64 }

func judge(ctx context.Context, r *Request) (j *judgement, err error) {
	if r.Folds != nil && *r.Folds != 0 && *r.Folds < 2 {
		return nil, fmt.Errorf(`option "folds" must be 2 or more, or 0 to judge the model as it is, not %d`, *r.Folds)
	}
	if r.Model.IsImported() && options.Or(r.Folds, 0) > 0 {
		return nil, errors.New(`an imported model cannot be trained again, and so not be cross-validated; leave out "folds"`)
	}
	j = &judgement{Request: r, tracks: newTracks(r.Model.Forecast)}
	if j.class, err = r.Model.RankedClass(r.Class); err != nil {
		return nil, err
	}
	if j.options, err = options.Of(r.Model.Header); err != nil {
		return nil, err
	}
	work.Phase(ctx, "scoring")
	if err := r.Read(j.judgeAsItIs); err != nil {
		return nil, err
	}
	j.isTraining = j.overlap.AreSame(j.Evaluation)
	if !j.isTraining && r.Model.Profile != nil {
		if err := r.Read(j.measureDrift); err != nil {
			return nil, err
		}
	}
	j.folds = j.chooseFolds()
	if j.folds == 0 {
		return j, nil
	}
	if r.Model.IsSingle() {
		j.asItIs = j.byChance.Curve()
	}
	if err := r.Read(func(source stream.Source) error { return j.crossValidate(ctx, source) }); err != nil {
		return nil, fmt.Errorf(`cross-validating, which "folds": 0 would leave out: %w`, err)
	}
	return j, nil
}

func (j *judgement) measureDrift(source stream.Source) (err error) {
	j.changes, err = drift.Measure(j.Compact, source, budget.MachineLimits().Threads)
	return err
}

func (j *judgement) chooseFolds() int {
	most := j.Rows
	if f := j.Model.Forecast; f != nil {
		const stepsPerFold = 4
		most = -f.Knots[0] / stepsPerFold
	} else if j.Model.IsRegression() {
		most /= 2
	}
	// Two folds cost one training, where five cost four. Half of so many rows teach an ensemble nearly as much as all.
	const manyRows = 200_000
	if j.Rows >= manyRows && !j.Model.IsSingle() && j.Model.Forecast == nil {
		most = 2
	}
	switch {
	case j.Folds != nil:
		return *j.Folds
	case j.isTraining && most >= 2 && j.canTrain:
		return min(most, crossvalidate.DefaultFolds)
	}
	return 0
}

func (j *judgement) judgeAsItIs(source stream.Source) error {
	// The dependence scores the sample some hundred times over, so a larger model gets a smaller one.
	size := max(500, min(20_000, 100_000/len(j.Model.Trees), 2_000_000/max(1, len(j.Compact.Tested))))
	random := rand.New(rand.NewPCG(0, 0))
	names := stream.NamesOf(source)
	j.canTrain = !slices.ContainsFunc([]string{j.options.Weight, j.options.Group, j.options.Time}, func(name string) bool { return name != "" && names.Index(name) < 0 })
	j.sample = explain.NewBackground(j.Compact)
	see := func(row []float64, weight float64) {
		j.sampled++
		j.isWeighted = j.isWeighted || weight != 1
		if j.sample.Len() < size {
			j.sample.Set(j.sample.Len(), row, weight)
		} else if slot := random.IntN(j.sampled); slot < size {
			j.sample.Set(slot, row, weight)
		}
	}
	add := j.start(j.Model.Header, j.class)
	rows, err := evaluate.Each(j.Compact, source, evaluate.Watchers{See: see, Overlap: &j.overlap}, func(vote *predict.Vote, o schema.Outcome) {
		add(vote, o)
		j.follow(model.None, vote, o)
	})
	if err == nil {
		j.Classes, j.Warnings, j.featureWarnings, j.passedOver = rows.Classes, rows.Warnings(), rows.FeatureWarnings(), rows.PassedOver
	}
	return err
}

func (j *judgement) crossValidate(ctx context.Context, source stream.Source) error {
	o := j.options
	if o.Derive == nil { // so its training derived nothing, as that of an earlier release
		o.Derive = []string{}
	}
	asked := j.Folds
	if j.folds != crossvalidate.DefaultFolds {
		asked = &j.folds
	}
	run, err := crossvalidate.New(ctx, source, j.Model.Label.Name, o, asked, false)
	if err != nil {
		return err
	}
	j.folds = run.Count()
	defer run.Space.Close()
	// The source's classes may be others than the model's.
	class := model.None
	if j.class != model.None {
		if class, err = run.Header.FindClass(j.Model.Label.Categories[j.class]); err != nil {
			return err
		}
	}
	add := j.start(run.Header, class)
	err = run.Each(ctx, func(fold int, vote *predict.Vote, row *evaluate.HeldRow) error {
		add(vote, row.Outcome)
		j.follow(fold, vote, row.Outcome)
		return nil
	})
	if err == nil {
		j.Warnings = append(j.featureWarnings, run.Warnings...)
	}
	return err
}

// mostAnswers is how many rows of a regression its charts are drawn from.
const mostAnswers = 1 << 20

// start forgets what has been counted, and returns a function that counts a row.
func (j *judgement) start(h *model.Header, class int) func(*predict.Vote, schema.Outcome) {
	j.Evaluation, j.byChance, j.answers = metrics.NewEvaluation(h, j.Model.Forecast != nil), metrics.Ranking{}, j.answers[:0]
	random := rand.New(rand.NewPCG(0, 1))
	return func(vote *predict.Vote, o schema.Outcome) {
		j.Add(vote, o)
		switch a := (answer{vote.Encoded(), o.Actual, o.Weight}); {
		case class != model.None:
			j.byChance.AddChance(vote.Share(class), metrics.Row(int(o.Actual) == class, o.Weight))
		case !h.IsRegression():
		case len(j.answers) < mostAnswers:
			j.answers = append(j.answers, a)
		default:
			if slot := random.IntN(j.Rows); slot < mostAnswers {
				j.answers[slot] = a
			}
		}
	}
}
