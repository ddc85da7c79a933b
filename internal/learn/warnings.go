package learn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// tableWarnings are what can be said of the table before any tree is grown.
// holdsOut says whether some score will come from rows that were held out.
func (j *Job) tableWarnings(ctx context.Context, holdsOut bool) ([]string, error) {
	warnings := slices.Clone(j.Table.Warnings)
	if least := valueOr(j.Options.MinLeaf, 1); least < min(1, j.lightest) {
		warnings = append(warnings, fmt.Sprintf(`"min_leaf" is %v, which has no effect, as it counts rows and is not a share. For that share of this table, give %v.`,
			least, data.Round(least*j.evidence*j.weighing.Unit, 3)))
	}
	if isCounts := j.weighing.Unit == 1 && j.evidence > float64(j.Table.Len()); isCounts && holdsOut {
		warnings = append(warnings, fmt.Sprintf(`If the weights in %s count rows, scores on held-out rows will mislead: folds and bootstraps take a row with all its count. `+
			`Repeat each row that many times instead.`, suggest.Quote(j.Options.Weight)))
	}
	if j.away != nil {
		return warnings, nil // leaks are looked for in rows
	}
	most := math.MaxInt
	if j.Options.Bins != nil {
		most = mostLeakRows
	}
	leaks, err := findLeaks(ctx, j.Table, most, j.Limits.Threads)
	if leaks != nil {
		warnings = append(warnings, fmt.Sprintf(
			`A possible leak: %s alone predicts the label perfectly. If that is only known afterwards, list it in "exclude".`, suggest.List(leaks)))
	}
	return warnings, err
}

// treeWarnings say if a single tree is a constant, unless it was bound to be one.
func (j *Job) treeWarnings(ctx context.Context, m *model.Model) []string {
	if m.Combine != model.One || len(m.Trees[0]) > 1 || j.Options.allowsNoSplit() || !j.labelVaries() {
		return nil
	}
	return []string{j.constantWarning(ctx, isConstant, valueOr(j.Options.MinLeaf, 0))}
}

// leafClasses reports which classes some leaf of a single tree gives.
func leafClasses(m *model.Model) []bool {
	given := make([]bool, len(m.Label.Categories))
	for i := 0; i < len(m.Trees[0]) && !m.IsRegression(); i++ {
		if node := &m.Trees[0][i]; node.IsLeaf() {
			given[node.Class] = true
		}
	}
	return given
}

func unpredictedWarnings(m *model.Model, predicted []bool) []string {
	var never []string
	for class, name := range m.Label.CategoryNames() {
		if !predicted[class] {
			never = append(never, name)
		}
	}
	if never == nil {
		return nil
	}
	advice := `"class_weight": "balanced" gives a rare class more say`
	if m.ClassWeights != nil {
		advice = `a higher "class_weight" gives a class more say`
	}
	return []string{fmt.Sprintf("The model never predicts the class %s; %s, and tree_proba ranks rows by its share.", suggest.List(never), advice)}
}
