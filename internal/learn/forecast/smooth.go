package forecast

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
)

// tiny keeps a division by the size of a series that is always 0 finite.
const tiny = 1e-100

func orZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

// meanOf returns the mean of a function of the values that are known, or 0.
func meanOf(values []float64, of func(i int, x float64) float64) float64 {
	sum, count := 0.0, tiny
	for i, x := range values {
		if y := of(i, x); isKnown(y) {
			sum, count = sum+y, count+1
		}
	}
	return sum / count
}

// movingAverage returns the mean of a window around each value. Near the ends, where the window does not
// fit, it goes on at the slope from the first window to the last. So a trend is followed, and a season within the window is not.
func movingAverage(values []float64, window int) []float64 {
	n := len(values)
	window = min(window, n)
	sums, counts := make([]float64, n+1), make([]float64, n+1)
	for i, x := range values {
		sums[i+1], counts[i+1] = sums[i], counts[i]
		if isKnown(x) {
			sums[i+1], counts[i+1] = sums[i]+(x-values[0]), counts[i]+1
		}
	}
	mean := func(start int) float64 {
		return values[0] + (sums[start+window]-sums[start])/(counts[start+window]-counts[start])
	}
	last := n - window
	slope := 0.0
	if 2*last >= window {
		slope = (mean(last) - mean(0)) / float64(last)
	}
	averages := make([]float64, n)
	for i := range averages {
		switch start := float64(i) - float64(window-1)/2; {
		case start <= 0:
			averages[i] = mean(0) + start*slope
		case start >= float64(last):
			averages[i] = mean(last) + (start-float64(last))*slope
		default:
			averages[i] = (mean(int(start)) + mean(int(start+0.5))) / 2
		}
	}
	return averages
}

// withoutSpikes returns a copy in which a value or two that lie very far beyond all others, as a slip of the keyboard does, are drawn in to them.
func withoutSpikes(values []float64) []float64 {
	const fewValues, spans = 20, 3
	highest, lowest := [3]float64{math.Inf(-1), math.Inf(-1), math.Inf(-1)}, [3]float64{math.Inf(-1), math.Inf(-1), math.Inf(-1)}
	keep := func(top *[3]float64, x float64) {
		if x > top[2] {
			*top = [3]float64{max(top[0], x), max(top[1], min(top[0], x)), min(top[1], x)}
		}
	}
	for _, x := range values {
		keep(&highest, x)
		keep(&lowest, -x)
	}
	low, high, kept := -lowest[2], highest[2], slices.Clone(values)
	for i := 0; len(kept) >= fewValues && low < high && i < len(kept); i++ {
		if x := kept[i]; x > high+spans*(high-low) || x < low-spans*(high-low) {
			kept[i] = max(low, min(x, high))
		}
	}
	return kept
}

// smoothLevel is simple exponential smoothing. It returns the last level, and the squared errors of forecasting each
// value by the level before it, each divided by its scale.
func smoothLevel(values, scales []float64, rate float64) (level, squares float64) {
	level, squares = values[0], tiny
	weight := 0.0
	for i, x := range values {
		if weight *= 1 - rate; isKnown(x) {
			miss := x - level
			weight++
			level, squares = level+miss/weight, squares+miss*miss/(scales[i]*scales[i])
		}
	}
	return level, squares
}

// slope is that of a least-squares line through the values, whose weight halves with each halfLife steps of their age.
func slope(values []float64, halfLife float64) float64 {
	decay := info.Exp(-math.Ln2 / halfLife)
	var weight, meanPlace, meanValue, products, squares float64
	for i, x := range values {
		weight, products, squares = weight*decay, products*decay, squares*decay
		if isKnown(x) {
			weight++
			before := float64(i) - meanPlace
			meanPlace, meanValue = meanPlace+before/weight, meanValue+(x-meanValue)/weight
			products, squares = products+before*(x-meanValue), squares+before*(float64(i)-meanPlace)
		}
	}
	return products / max(squares, tiny)
}

// steadiness is 1 if the values' change is spread over time, and falls to 0 if nearly all of it came at once. One step is no trend.
func steadiness(values []float64) float64 {
	const blocks, steady, sudden = 12, 0.6, 0.8
	var last, change, total, largest float64
	for i := 0; i < blocks && len(values) >= 2*blocks; i++ {
		block, before := values[i*len(values)/blocks:(i+1)*len(values)/blocks], change
		if !slices.ContainsFunc(block, isKnown) {
			continue
		}
		mean := meanOf(block, func(_ int, x float64) float64 { return x })
		if i > 0 {
			change = math.Abs(mean - last)
		}
		// A step within a block shows in two changes.
		last, total, largest = mean, total+change, max(largest, before+change)
	}
	return max(0, min((sudden-largest/max(total, tiny))/(sudden-steady), 1))
}

// meanChange returns the mean size of a step from one known value to the next, weighted as slope does.
// It is for the last scale, and takes noise to grow with the root of the scale, as that of a count does.
func meanChange(values, scales []float64, halfLife float64) float64 {
	decay, last, sum, weight := info.Exp(-math.Ln2/halfLife), values[0], 0.0, tiny
	for i, x := range values {
		if i > 0 && isKnown(x) {
			sum, weight, last = sum*decay+math.Abs(x-last), weight*decay+math.Sqrt(scales[i]/scales[len(scales)-1]), x
		}
	}
	return sum / weight
}

// drift returns how much each further step adds to the squared change, beside that of one step. It is 0 for noise
// around a straight line, and 1 for a random walk. It compares the changes over one step with those over about the horizon.
func drift(values, scales []float64, horizon int) float64 {
	lag, rise := max(2, min(horizon, len(values)/4)), slope(values, math.Inf(1))
	size := func(lag int) float64 { // by the mean of the roots, which one jump cannot decide
		return meanOf(values[min(lag, len(values)):], func(i int, x float64) float64 {
			return math.Sqrt(math.Abs(x-values[i]-rise*float64(lag)) / math.Sqrt(scales[i]))
		})
	}
	const least, most = 0.01, 4 // in units of a random walk's
	ratio := size(lag) / max(tiny, size(1))
	return max(least/float64(lag), min((ratio*ratio*ratio*ratio-1)/float64(lag-1), most))
}

// blend returns a weight for each of some errors, which add up to 1. The least error gets most, the more so the greater the evidence.
func blend(errors []float64, evidence float64) []float64 {
	weights, least := make([]float64, len(errors)), slices.Min(errors)
	for i, e := range errors {
		weights[i] = info.Exp(evidence * math.Log(least/e))
	}
	total := info.Total(weights)
	for i := range weights {
		weights[i] /= total
	}
	return weights
}
