package learn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// optionWarnings are of options that will not do what they seem to.
func optionWarnings(o *options.Complete, isValidated bool) []string {
	warnings, rows := slices.Clone(o.Warnings), o.Rows
	if least := options.Or(o.MinLeaf, 1); least < min(1, rows.Lightest) {
		warnings = append(warnings, fmt.Sprintf(`"min_leaf" is %v, which has no effect, as it counts rows and is not a share. For that share of this table, give %v.`,
			least, value.Round(least*rows.Evidence()*rows.Unit(), 3)))
	}
	if areCounts := rows.Unit() == 1 && rows.Evidence() > float64(rows.Rows) && !rows.Copies.Exist(); areCounts && (isValidated || o.HoldsOut()) {
		warnings = append(warnings, fmt.Sprintf(`If the weights in %s count rows, scores on held-out rows will mislead: folds and bootstraps take a row with all its count. `+
			`Repeat each row that many times instead.`, suggest.Quote(o.Weight)))
	}
	if o.DerivesCategories() && !o.DerivesDates() && !o.Kind().IsEnsemble {
		warnings = append(warnings, `"derive" lists only categories, which has no effect, as their statistics are for forests and boosting.`)
	}
	return warnings
}

func leakWarning(leaks []string) []string {
	if leaks == nil {
		return nil
	}
	return []string{fmt.Sprintf(`A possible leak: %s alone predicts the label perfectly. If that is only known afterwards, list it in "exclude".`, suggest.List(leaks))}
}

// unpredictedWarning passes over the classes that seem to be slips, which have a warning of their own.
func unpredictedWarning(m *model.Model, rows *dataset.Facts, predicted []bool) []string {
	var never []string
	var counts []int
	for _, support := range rows.Support {
		counts = append(counts, int(min(support/rows.Unit(), math.MaxInt32)))
	}
	alike, stray := m.Label.DoubtfulClasses(counts)
	for class, name := range m.Label.CategoryNames() {
		if !predicted[class] && !slices.Contains(alike, class) && !slices.Contains(stray, class) {
			never = append(never, name)
		}
	}
	if never == nil || m.Label.NamesPeople() {
		return nil
	}
	advice := `"class_weight": "balanced" gives a rare class more say`
	if m.ClassWeights != nil {
		advice = `a higher "class_weight" gives a class more say`
	}
	return []string{fmt.Sprintf("The model never predicts the class %s; %s, and tree_proba ranks rows by its share.", suggest.List(never), advice)}
}

// loneGroupWarning says if "group" or "time" cannot part the rows.
func loneGroupWarning(c *dataset.Columns, o *options.Options) []string {
	name := cmp.Or(o.Time, o.Group)
	if name == "" {
		return nil
	}
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, cells := range c.Tags[dataset.Group].All() {
		for _, x := range cells {
			lowest, highest = min(lowest, x), max(highest, x)
		}
	}
	if lowest < highest {
		return nil
	}
	return []string{fmt.Sprintf("%s has only one value, so rows were held out at random.", suggest.Quote(name))}
}
