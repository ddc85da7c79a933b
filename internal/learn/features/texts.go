package features

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
)

// How many words of a column become features. An ensemble has their scores too.
const wordsInATree, wordsInAnEnsemble = 100, 30

// screenTexts gives up the words of each column that was not asked for, unless they beat luck. A model then does not need the column.
func (t *Table) screenTexts(ctx context.Context) error {
	if !slices.ContainsFunc(t.plans, func(w columnPlan) bool { return w.IsTextUnasked }) {
		return nil
	}
	if err := t.Sort(ctx, dataset.ByContent); err != nil {
		return err
	}
	scratch := t.Space.Sub(t.Space.Threads)
	defer scratch.Close()
	d := t.newDeriving(scratch)
	if err := d.readLabels(ctx, scratch); err != nil {
		return err
	}
	var leftOut []string
	dropped := 0
	for i := range t.plans {
		w, column := &t.plans[i], t.Features[i]
		if !w.IsTextUnasked {
			continue
		}
		isTelling, err := d.isTelling(ctx, column)
		if w.IsText = isTelling; isRefusal(err) {
			t.Warnings = append(t.Warnings, fmt.Sprintf(`The words of %s were not tried, for lack of memory; raise "max_memory_mb".`, suggest.Quote(column.Name)))
		} else if err != nil {
			return err
		}
		if w.IsFeature = w.IsFeature || !w.IsText && w.IsListed; !w.IsText && !w.IsFeature {
			if dropped++; err == nil {
				leftOut = append(leftOut, column.Name)
			}
		}
	}
	if dropped == len(t.plans) { // so nothing else is left to learn from
		for i := range t.plans {
			t.plans[i].IsFeature = true
		}
	} else if leftOut != nil {
		t.Warnings = append(t.Warnings, fmt.Sprintf("Left out, as their words tell no more than luck would: %s.", suggest.List(leftOut)))
	}
	t.keep((*columnPlan).isUsed)
	return nil
}

func isRefusal(err error) bool {
	_, is := errors.AsType[budget.Refusal](err)
	return is
}

// isTelling reports whether one word of a column beats luck, or for an ensemble all of them together.
func (d *deriving) isTelling(ctx context.Context, column *dataset.Column) (bool, error) {
	work.Phase(ctx, "trying the words of "+suggest.Quote(column.Name))
	hasWord, err := derive.HasTellingWord(d.labels, &column.Feature, &column.Values)
	if hasWord || err != nil || !d.options.Kind().IsEnsemble {
		return hasWord, err
	}
	_, scores, err := derive.FitScores(ctx, d.labels, &column.Feature, &column.Values)
	return scores != nil, err
}

func (d *deriving) deriveFromText(ctx context.Context, column int) error {
	plain := d.Features[column]
	work.Phase(ctx, "learning the words of "+suggest.Quote(plain.Name))
	most := wordsInATree
	if d.options.Kind().IsEnsemble {
		most = wordsInAnEnsemble
	}
	words, err := derive.FitWords(ctx, d.labels, &plain.Feature, &plain.Values, most)
	if err == nil {
		err = d.apply(ctx, column, words)
	}
	if err != nil || !d.options.Kind().IsEnsemble {
		return err
	}
	d.makeRoom(8 * d.labels.Targets())
	scores, columns, err := derive.FitScores(ctx, d.labels, &plain.Feature, &plain.Values)
	if isRefusal(err) && d.plans[column].IsTextUnasked {
		d.offer.Warnings = append(d.offer.Warnings, fmt.Sprintf(`Only the most telling words of %s were learnt, for lack of memory; raise "max_memory_mb".`, suggest.Quote(plain.Name)))
		return nil
	} else if err != nil || columns == nil {
		return err
	}
	d.offer.isOutOfFold = true
	return cmp.Or(d.add(column, scores, columns), d.Space.Memory.Reserve(scores.Bytes()))
}
