package id3

import (
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/id3/internal/grow"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
)

// leakRows is the size from which a perfect predictor is more likely a leak
// than a discovery.
const leakRows = 100

func (l *learner) leakWarnings(sample *grow.Sample) []string {
	var leaks []string
	for feature, column := range l.table.Features {
		if l.table.Len() >= leakRows && sample.Decides(feature) {
			leaks = append(leaks, column.Name)
		}
	}
	if leaks == nil {
		return nil
	}
	return []string{fmt.Sprintf(
		`A possible leak: %s alone predicts the label perfectly. If that is only known afterwards, list it in "exclude".`, suggest.List(leaks))}
}

// leafClasses reports which classes some leaf of a single tree gives.
func leafClasses(m *tree.Model) []bool {
	given := make([]bool, len(m.Label.Categories))
	for i := 0; i < len(m.Trees[0]) && !m.IsRegression(); i++ {
		if node := &m.Trees[0][i]; node.IsLeaf() {
			given[node.Class] = true
		}
	}
	return given
}

func unpredictedWarnings(m *tree.Model, predicted []bool) []string {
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
