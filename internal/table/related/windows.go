package related

import (
	"math"
	"slices"
)

// windows returns a few round ones that suit a history's pace: from a few of the usual gaps between a key's times, to many.
func (h *history) windows(unit float64) (windows []float64) {
	const sampled = 10_000
	var gaps []float64
	for code := 0; code < len(h.starts)-1; code += 1 + len(h.starts)/sampled {
		times := h.times[h.starts[code]:h.starts[code+1]]
		for i := 1; i < len(times); i += 1 + len(times)/sampled {
			if gap := times[i] - times[i-1]; gap > 0 {
				gaps = append(gaps, gap/unit)
			}
		}
	}
	if gaps == nil {
		return nil
	}
	slices.Sort(gaps)
	span := (slices.Max(h.times) - slices.Min(h.times)) / unit
	for _, steps := range [...]float64{1.5, 6, 24} {
		if window := roundWindow(steps*gaps[len(gaps)/2], unit); window < span*0.8 && !slices.Contains(windows, window) {
			windows = append(windows, window)
		}
	}
	return windows
}

// roundWindow returns the nearest of the usual numbers of days; or, for a unit of 1, the nearest of 1, 3, 10, 30 and so on.
func roundWindow(length, unit float64) float64 {
	round := []float64{1, 7, 30, 90, 365, 730, 1825}
	if unit == 1 {
		power := math.Pow10(int(math.Floor(math.Log10(length))))
		round = []float64{power, 3 * power, 10 * power}
	}
	distance := func(window float64) float64 { return max(window/length, length/window) }
	return slices.MinFunc(round, func(a, b float64) int { return int(math.Copysign(1, distance(a)-distance(b))) })
}
