package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// tableWarnings are what can be said of the table before any tree is grown.
func (j *Job) tableWarnings(ctx context.Context) ([]string, error) {
	warnings := slices.Clone(j.Table.Warnings)
	leaks, err := findLeaks(ctx, j.Table, j.Limits.Threads)
	if leaks != nil {
		warnings = append(warnings, fmt.Sprintf(
			`A possible leak: %s alone predicts the label perfectly. If that is only known afterwards, list it in "exclude".`, suggest.List(leaks)))
	}
	return warnings, err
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
