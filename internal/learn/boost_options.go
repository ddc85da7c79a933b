package learn

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/boost"
	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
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
