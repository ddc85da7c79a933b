package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/show/picture"
)

// numbers is how near a regression comes. Rows are only shown in bins.
type numbers struct{ Figures []figure }

func (j *judgement) numbers() *numbers {
	total := 0.0
	for _, a := range j.answers {
		total += a.weight
	}
	n := &numbers{[]figure{j.predictedByActual(), j.errors(total)}}
	if share := j.options.Quantile; share != nil {
		n.Figures[0].Caption = fmt.Sprintf("Darker squares hold more rows. A row on or above the dashed line stays within its bound, as %s of them should.", percent(*share))
		n.Figures[1].Caption = fmt.Sprintf("The bound is meant to be too high for %s of the rows. The outer bars include all larger errors.", percent(*share))
	}
	return n
}

// quantiles are those of a measure of the answers, at ascending shares of their weight.
func (j *judgement) quantiles(of func(answer) float64, shares ...float64) (values []float64) {
	type weighted struct{ x, weight float64 }
	sorted, total := make([]weighted, len(j.answers)), 0.0
	for i, a := range j.answers {
		sorted[i], total = weighted{of(a), a.weight}, total+a.weight
	}
	slices.SortFunc(sorted, func(a, b weighted) int { return cmp.Compare(a.x, b.x) })
	i, below := 0, 0.0
	for _, share := range shares {
		for ; i < len(sorted)-1 && below+sorted[i].weight < share*total; i++ {
			below += sorted[i].weight
		}
		values = append(values, sorted[i].x)
	}
	return values
}

// bins cut a range evenly. The outer ones also take what lies beyond it.
type bins struct {
	low, width float64
	count      int
}

func newBins(low, high float64, count int) bins {
	if low == high {
		low, high = low-max(1, math.Abs(low)/2), high+max(1, math.Abs(high)/2)
	}
	return bins{low, high/float64(count) - low/float64(count), count}
}

func (b bins) of(x float64) int {
	return max(0, int(min(float64(b.count-1), max(0, x/b.width-b.low/b.width))))
}

func (b bins) edge(i int) float64 { return b.low + float64(i)*b.width }

func (b bins) scale(title string) picture.Scale {
	return picture.Scale{Title: title, Low: b.low, High: b.edge(b.count)}
}

// outliers is the share of rows at each end that does not stretch a chart.
const outliers = 0.005

func (j *judgement) predictedByActual() figure {
	const side = 28
	actual := j.quantiles(func(a answer) float64 { return a.actual }, outliers, 1-outliers)
	predicted := j.quantiles(func(a answer) float64 { return a.predicted }, outliers, 1-outliers)
	b := newBins(min(actual[0], predicted[0]), max(actual[1], predicted[1]), side)
	weights := make([]float64, side*side)
	for _, a := range j.answers {
		weights[side*b.of(a.actual)+b.of(a.predicted)] += a.weight
	}
	chart, most := picture.NewChart("Predicted against actual", b.scale("actual"), b.scale("predicted")), slices.Max(weights)
	for i, weight := range weights {
		if x, y := i/side, i%side; weight > 0 {
			chart.Block(picture.Point{X: b.edge(x), Y: b.edge(y)}, picture.Point{X: b.edge(x + 1), Y: b.edge(y + 1)}, 0.1+0.9*math.Sqrt(weight/most))
		}
	}
	chart.Guide(picture.Point{X: b.low, Y: b.low}, picture.Point{X: b.edge(side), Y: b.edge(side)})
	return figure{Title: "Predicted against actual", Chart: svg(chart), Caption: "Darker squares hold more rows. A perfect model would put them all on the dashed line."}
}

func (j *judgement) errors(total float64) figure {
	const count = 25
	sizes := j.quantiles(func(a answer) float64 { return min(math.MaxFloat64, math.Abs(a.predicted-a.actual)) }, 0.5, 0.9, 0.99)
	b, shares := newBins(-sizes[2], sizes[2], count), make([]float64, count)
	for _, a := range j.answers {
		shares[b.of(a.predicted-a.actual)] += 100 * (a.weight / total)
	}
	top := 1.1 * slices.Max(shares)
	chart := picture.NewChart("Errors", b.scale("← too low · error · too high →"), percentScale("share of rows", top))
	for i, share := range shares {
		chart.Block(picture.Point{X: b.edge(i)}, picture.Point{X: b.edge(i + 1), Y: share}, 0.85)
	}
	chart.Guide(picture.Point{}, picture.Point{Y: top})
	return figure{Title: "Errors", Chart: svg(chart), Caption: fmt.Sprintf("Half of the predictions are within %s, and nine in ten within %s. The outer bars include all larger errors.", brief(sizes[0]), brief(sizes[1]))}
}
