package features

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/fold"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// How many words of a column become features. An ensemble has their scores too.
const wordsInATree, wordsInAnEnsemble = 100, 30

// A deriving is one call of Derive.
type deriving struct {
	*Table
	offer   *Offer
	labels  *derive.Labels
	derived []*dataset.Column
	space   *spill.Space // of those
	file    *spill.File  // where they are, if not in memory
}

// Derive fits what is derived to the rows.
func (t *Table) Derive(ctx context.Context) (*Offer, error) {
	d := &deriving{Table: t, offer: &Offer{features: t.Schema().Features, recoded: map[int][]float64{}}, space: t.Space.Sub(t.Space.Threads)}
	if t.IsOnFile() {
		d.file = d.space.NewFile()
	}
	scratch := t.Space.Sub(t.Space.Threads)
	defer scratch.Close()
	if t.NeedsLabels() {
		if err := d.readLabels(ctx, scratch); err != nil {
			return nil, err
		}
	}
	var plain []int
	for column, w := range t.plans {
		isReplaced, err := d.deriveFrom(ctx, column, w)
		if err != nil {
			return nil, err
		}
		if w.isFeature && !isReplaced {
			plain = append(plain, column)
		}
	}
	if len(d.offer.features) > schema.MaxWithDerived {
		return nil, fmt.Errorf(`with the derived ones there are %d features, and the limit is %d; list fewer in "features" or "text"`, len(d.offer.features), schema.MaxWithDerived)
	}
	return d.offer, d.finish(plain)
}

func (d *deriving) newColumn() *spill.Numbers {
	column := new(spill.Numbers)
	if d.file != nil {
		column.SpillTo(d.file)
	}
	return column
}

// makeRoom goes on from a file if that many more bytes for each row would take over half of the budget.
func (d *deriving) makeRoom(rowBytes int) {
	if d.file != nil || !d.maySpill || d.space.Memory.Fits(d.Space.Memory.Bytes()+2*int64(rowBytes)*int64(d.Len())) {
		return
	}
	d.Spill()
	d.space.UseFiles()
	d.file = d.space.NewFile()
	for _, column := range d.derived {
		before := column.Values.Bytes()
		column.Values.SpillTo(d.file)
		d.space.Memory.Release(before - column.Values.Bytes())
	}
}

// readLabels parts the rows into the folds that their statistics and scores come from.
func (d *deriving) readLabels(ctx context.Context, scratch *spill.Space) error {
	const ownShuffle = 1 << 32 // apart from those of the learners
	o, folds := d.options, derive.MostFolds
	if o.Time != "" {
		folds-- // beside the first period
	}
	plan, err := d.Folding.Plan(ctx, scratch, d.Columns, folds, fold.Shuffle{Seed: uint64(o.Seed), Number: ownShuffle})
	if err != nil {
		return err
	}
	facts := dataset.Measure(ctx, d.Schema(), d.Columns)
	d.labels = &derive.Labels{
		Label: &d.Label.Feature, Values: &d.Label.Values, Weights: d.Weights, Unit: facts.Unit(), Scale: facts.Scale(),
		Folds: d.newColumn(), FoldCount: plan.Parts(), IsInTime: plan.IsInTime(), Space: scratch, NewColumn: d.newColumn,
	}
	if o.Group != "" {
		d.labels.Groups = d.Tags[dataset.Group]
	}
	plan.AppendParts(ctx, d.labels.Folds)
	d.labels.FindTargets(facts.Support)
	return scratch.Memory.Reserve(d.labels.Folds.Bytes())
}

// deriveFrom also reports whether the column has too many categories to be of use beside its statistics.
func (d *deriving) deriveFrom(ctx context.Context, column int, w columnPlan) (isReplaced bool, err error) {
	plain := d.Features[column]
	if w.dates.Parts != nil {
		err = d.apply(ctx, column, w.dates)
	}
	if w.isText {
		err = d.deriveFromText(ctx, column)
	}
	if w.codes == nil || err != nil {
		return false, err
	}
	work.Phase(ctx, "counting the codes of "+suggest.Quote(plain.Name))
	d.makeRoom(8 * (d.labels.Targets() + 2))
	statistics, columns, err := derive.FitStatistics(ctx, d.labels, *w.codes, &plain.Values)
	if err != nil || columns == nil {
		return false, err
	}
	d.offer.isOutOfFold = true
	isReplaced = len(plain.Categories) > d.mostCategories()
	return isReplaced, cmp.Or(d.add(column, statistics, columns), d.Space.Memory.Reserve(statistics.Bytes()))
}

func (d *deriving) deriveFromText(ctx context.Context, column int) error {
	plain := d.Features[column]
	work.Phase(ctx, "learning the words of "+suggest.Quote(plain.Name))
	most := wordsInATree
	if d.options.IsEnsemble() {
		most = wordsInAnEnsemble
	}
	words, err := derive.FitWords(ctx, d.labels, &plain.Feature, &plain.Values, most)
	if err == nil {
		err = d.apply(ctx, column, words)
	}
	if err != nil || !d.options.IsEnsemble() {
		return err
	}
	d.makeRoom(8 * d.labels.Targets())
	scores, columns, err := derive.FitScores(ctx, d.labels, &plain.Feature, &plain.Values)
	if err != nil || columns == nil {
		return err
	}
	d.offer.isOutOfFold = true
	return cmp.Or(d.add(column, scores, columns), d.Space.Memory.Reserve(scores.Bytes()))
}

// apply derives features that are the same for a training row as for any other.
func (d *deriving) apply(ctx context.Context, column int, deriver schema.Deriver) error {
	plain := d.Features[column]
	row := make([]float64, len(deriver.Features("")))
	d.makeRoom(2 * len(row))
	columns := make([]*spill.Numbers, len(row))
	for i := range columns {
		columns[i] = d.newColumn()
	}
	for _, cells := range plain.Values.All() {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, x := range cells {
			schema.Apply(deriver, x, cellOf(&plain.Feature, x), row)
			for i, feature := range row {
				columns[i].Append(feature)
			}
		}
	}
	return d.add(column, deriver, columns)
}

// cellOf is the value of an encoded category, and nil for anything else.
func cellOf(f *schema.Feature, x float64) *value.Value {
	if f.Kind != schema.Categorical || math.IsNaN(x) {
		return nil
	}
	return &f.Categories[int(x)]
}

// add leaves out a feature whose name is taken, as by a column called year(day).
func (d *deriving) add(column int, deriver schema.Deriver, columns []*spill.Numbers) error {
	var free []int
	taken := stream.NewNames("", schema.NamesOf(d.offer.features))
	for i, f := range deriver.Features(d.Features[column].Name) {
		if taken.Index(f.Name) < 0 {
			free = append(free, i)
		} else {
			d.offer.Warnings = append(d.offer.Warnings, fmt.Sprintf("%s was not derived, as a column has that name; rename the column to have both.", suggest.Quote(f.Name)))
		}
	}
	first := len(d.offer.features)
	d.offer.features = schema.Derive(d.offer.features, column, deriver.Only(free))
	var bytes int64
	for i, output := range free {
		d.derived = append(d.derived, &dataset.Column{Feature: d.offer.features[first+i], Values: *columns[output]})
		bytes += columns[output].Bytes()
	}
	return d.space.Memory.Reserve(bytes)
}

// finish offers some plain columns, and then the derived ones.
func (d *deriving) finish(plain []int) error {
	o, offered := d.offer, *d.Columns
	if plain == nil && d.derived == nil {
		return ingest.ErrNoFeatures
	}
	offered.Features = nil
	for column := range d.Features {
		o.features[column].IsWithheld = !slices.Contains(plain, column)
	}
	for _, column := range plain {
		own := d.Features[column]
		if d.options.Algorithm == options.Boost && len(own.Categories) > d.mostCategories() {
			own = d.keepCommonest(column)
			if err := d.space.Memory.Reserve(own.Values.Bytes()); err != nil {
				return err
			}
		}
		offered.Features, o.places = append(offered.Features, own), append(o.places, column)
	}
	for i, column := range d.derived {
		offered.Features, o.places = append(offered.Features, column), append(o.places, len(d.Features)+i)
	}
	o.Columns = &offered
	if o.isOutOfFold { // the plain columns are needed again, so the learner may free only the others
		o.Space, o.plain = d.space, d.Columns
	}
	return nil
}

// mostCategories is how many a histogram of gradients can hold.
func (d *deriving) mostCategories() int { return max(options.UsualBins, options.Or(d.options.Bins, 0)) }

// keepCommonest is a copy of a column, in which the rarer categories are NULL.
func (d *deriving) keepCommonest(column int) *dataset.Column {
	plain, most := d.Features[column], d.mostCategories()
	kept, recoded := plain.Commonest(most)
	if !d.plans[column].isText {
		d.offer.Warnings = append(d.offer.Warnings, fmt.Sprintf(`Of the %d categories of %s, boosting tells the commonest %d apart, and reads the rest as NULL; "bins" raises that.`,
			len(plain.Categories), suggest.Quote(plain.Name), most))
	}
	d.offer.features[column], d.offer.recoded[column] = kept, recoded
	return &dataset.Column{Feature: kept, Values: *plain.Values.Map(d.newColumn(), func(code float64) float64 { return recode(recoded, code) })}
}

func recode(recoded []float64, code float64) float64 {
	if math.IsNaN(code) {
		return code
	}
	return recoded[int(code)]
}
