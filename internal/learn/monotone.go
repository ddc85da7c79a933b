package learn

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// findMonotone reads the option "monotone" as a direction for each feature.
func (j *Job) findMonotone() error {
	if len(j.Options.Monotone) == 0 {
		return nil
	}
	if classes := len(j.Table.Label.Categories); classes > 2 {
		return fmt.Errorf(`option "monotone" is for a number or two classes, and the label has %d; predict one class against the rest`, classes)
	}
	j.monotone = make([]int8, len(j.Table.Features))
	for _, name := range slices.Sorted(maps.Keys(j.Options.Monotone)) {
		feature, direction := j.featureNamed(name), j.Options.Monotone[name]
		switch column := j.Table.Features[feature]; {
		case direction < -1 || direction > 1:
			return fmt.Errorf(`option "monotone" gives %s %d; use 1 for rising, or -1 for falling`, suggest.Quote(name), direction)
		case column.Kind == data.Categorical:
			return fmt.Errorf(`option "monotone" names %s, whose categories have no order; it is for numbers and dates`, suggest.Quote(name))
		case column.Cuts != nil && j.Options.Algorithm != boosted:
			return fmt.Errorf(`option "monotone" names %s, which "cuts" splits many ways at once; leave one out`, suggest.Quote(name))
		}
		j.monotone[feature] = int8(direction)
	}
	return nil
}
