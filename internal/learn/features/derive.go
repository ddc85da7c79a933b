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
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A deriving is one call of Derive.
type deriving struct {
	*Table
	offer   *Offer
	labels  *derive.Labels
	pooled  map[int]*spill.Numbers // the cells of the columns whose rare categories have become one
	derived []*dataset.Column
	space   *spill.Space // of those
	file    *spill.File  // where they are, if not in memory
}

func (t *Table) newDeriving(space *spill.Space) *deriving {
	d := &deriving{Table: t, offer: &Offer{features: t.Schema().Features}, space: space, pooled: map[int]*spill.Numbers{}}
	if t.IsOnFile() {
		d.file = d.space.NewFile()
	}
	return d
}

// Derive fits what is derived to the rows.
func (t *Table) Derive(ctx context.Context) (*Offer, error) {
	d := t.newDeriving(t.Space.Sub(t.Space.Threads))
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
		if w.IsFeature && !isReplaced {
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
		Label: &d.Label.Feature, Values: &d.Label.Values, Weights: d.Weights, Unit: facts.Unit(), Scale: facts.Scale(), LeastRows: d.leastRows,
		Folds: d.newColumn(), FoldCount: plan.Parts(), IsInTime: plan.IsInTime(), Space: scratch, NewColumn: d.newColumn,
	}
	if o.Time == "" && (o.Group != "" || d.Copies.Exist()) {
		d.labels.Groups = d.Tags[dataset.Group]
	}
	plan.AppendParts(ctx, d.labels.Folds)
	d.labels.FindTargets(facts.Support)
	return scratch.Memory.Reserve(d.labels.Folds.Bytes())
}

// deriveFrom also reports whether the column has too many categories to be of use beside its statistics.
func (d *deriving) deriveFrom(ctx context.Context, column int, w columnPlan) (isReplaced bool, err error) {
	if w.IsFeature && !w.OfSeries && d.Features[column].Kind == schema.Categorical {
		err = d.pool(column, schema.Pooling{LeastRows: d.leastRows})
	}
	if w.codes != nil && err == nil {
		isReplaced, err = d.deriveFromCodes(ctx, column, *w.codes)
	}
	if w.IsFeature && !isReplaced && d.options.Kind().SplitsInTwo && d.Features[column].Kind == schema.Categorical && err == nil {
		err = d.giveOther(column)
	}
	if len(w.dates.Parts) > 0 && err == nil {
		err = d.deriveFromDate(ctx, column, w)
	}
	if w.IsText && err == nil {
		err = d.deriveFromText(ctx, column)
	}
	return isReplaced, err
}

func (d *deriving) deriveFromDate(ctx context.Context, column int, w columnPlan) error {
	first := len(d.offer.features)
	err := d.apply(ctx, column, w.dates)
	for i := first; i < len(d.offer.features); i++ {
		part, _ := derive.FormOf(&d.offer.features[i]).(derive.Part)
		d.offer.features[i].IsWithheld = slices.Contains(w.trendParts, part)
	}
	return err
}

func (d *deriving) deriveFromCodes(ctx context.Context, column int, codes derive.Codes) (isReplaced bool, err error) {
	isLarge := func() bool { return len(d.offer.features[column].Named()) >= d.mostCategories() }
	if d.options.Kind().SplitsInTwo && d.Features[column].Kind == schema.Categorical && !isLarge() {
		if err := d.giveOther(column); err != nil { // now, as the statistics must list it
			return false, err
		}
	}
	plain := d.offer.features[column]
	work.Phase(ctx, "counting the codes of "+suggest.Quote(plain.Name))
	d.makeRoom(8 * (d.labels.Targets() + 2))
	statistics, columns, err := derive.FitStatistics(ctx, d.labels, codes, &plain, d.cellsOf(column))
	if err != nil || columns == nil {
		return false, err
	}
	d.offer.isOutOfFold = true
	return isLarge(), cmp.Or(d.add(column, statistics, columns), d.Space.Memory.Reserve(statistics.Bytes()))
}

// giveOther is for boosting, which must have a branch for any new category, and cannot tell very many apart.
func (d *deriving) giveOther(column int) error {
	if plain := &d.offer.features[column]; plain.Traits.Has(schema.HasOther) && len(plain.Categories) <= d.mostCategories() {
		return nil
	}
	return d.pool(column, schema.Pooling{LeastRows: d.leastRows, Most: d.mostCategories()})
}

// mostCategories is how many a histogram of gradients can hold.
func (d *deriving) mostCategories() int { return max(options.UsualBins, options.Or(d.options.Bins, 0)) }

// pool offers a column with fewer categories. The column itself stays as it is, for its words.
func (d *deriving) pool(column int, p schema.Pooling) error {
	plain := d.Features[column]
	if p.Most == 0 && (p.LeastRows == 0 || len(plain.Categories) <= private.ManyValues) {
		return nil
	}
	pooled, recoded := p.Pool(&plain.Feature, plain.Counts())
	if d.offer.features[column] = pooled; recoded == nil {
		return nil
	}
	if len(pooled.Named()) == 0 && !d.plans[column].IsText && p.Most == 0 {
		d.offer.Warnings = append(d.offer.Warnings, fmt.Sprintf(
			`No value of %s is learnt, as each has under %d rows, or holds an address or a long number. Cut the values down to their common part in the source's query.`, suggest.Quote(plain.Name), private.LeastRows))
	}
	d.makeRoom(8)
	d.pooled[column] = plain.Values.Map(d.newColumn(), func(code float64) float64 { return schema.Recode(recoded, code) })
	return d.space.Memory.Reserve(d.pooled[column].Bytes())
}

func (d *deriving) cellsOf(column int) *spill.Numbers {
	return cmp.Or(d.pooled[column], &d.Features[column].Values)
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
	for _, cells := range plain.WallClock().All() {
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
		own := &dataset.Column{Feature: o.features[column], Values: *d.cellsOf(column)}
		offered.Features, o.places = append(offered.Features, own), append(o.places, column)
	}
	for i, column := range d.derived {
		if place := len(d.Features) + i; !o.features[place].IsWithheld {
			offered.Features, o.places = append(offered.Features, column), append(o.places, place)
		}
	}
	o.Columns = &offered
	if o.isOutOfFold { // the plain columns are needed again, so the learner may free only the others
		o.Space, o.plain = d.space, d.Columns
	}
	return nil
}
