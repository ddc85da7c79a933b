package schema

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// encodeDate reads a date, and says what its spelling showed.
func encodeDate(text []byte) (millis float64, traits Traits, ok bool) {
	millis, form, ok := value.ParseDate(text)
	if form&value.WithTime != 0 {
		traits |= HasTime
	}
	if form&value.WithOtherZone != 0 {
		traits |= OtherZone
	}
	return millis, traits, ok
}

// dateThreshold moves a midpoint to where it reads well and still parts low
// from the next value: the end of its day, or the start of its second.
func dateThreshold(low, midpoint float64, traits Traits) float64 {
	if !traits.Has(HasTime) {
		return math.Floor(midpoint/value.Day)*value.Day + value.Day - 1
	}
	if t := math.Floor(midpoint/value.Second) * value.Second; t >= low {
		return t
	}
	return math.Floor(midpoint)
}
