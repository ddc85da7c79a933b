package binned

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// CutBetweenBins moves each threshold that lies inside a bin to that bin's end. Such a bin
// had no rows at its node. A row that the tree was not grown on then goes the same way
// by its bin as by its value.
func CutBetweenBins(t model.Tree, rows *dataset.Binned) {
	for i := 1; i < len(t); i++ {
		feature, when := t[t[i].Parent].Feature, &t[i].When
		f, bins := &rows.Features[feature], &rows.Bins[feature]
		if f.Kind == schema.Categorical || f.Cuts != nil || !when.HasNumbers() {
			continue
		}
		for _, bound := range []*float64{&when.Low, &when.High} {
			if bin := bins.Of(*bound); bins.Low[bin] <= *bound && *bound < bins.High[bin] {
				cut := bins.Cut(f, bin)
				*bound, when.Digits = cut.At, cut.Digits
			}
		}
	}
}
