package grow

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/tree"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// BestTests gives the branches of each feature's best test on a sample, or nil
// for a feature that cannot divide it.
func BestTests(ctx context.Context, sample *Sample, settings Settings) ([][]tree.Condition, error) {
	d := newDivider(sample, &settings)
	root, finder := d.root(), d.workers[0].finder
	finder.Visit(&root.view)
	tests := make([][]tree.Condition, len(sample.lists))
	return tests, work.Each(ctx, 1, len(tests), func(_, feature int) error {
		if test, found := finder.Best(d.shape(feature), d.entries(root, feature), math.Inf(-1)); found {
			test.Feature = feature
			for _, branch := range d.branchOut(root, &test) {
				tests[feature] = append(tests[feature], branch.When)
			}
		}
		return nil
	})
}
