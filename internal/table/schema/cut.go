package schema

import (
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Cut is a threshold, and how many of its digits are worth showing, or 0 for all.
type Cut struct {
	At     float64
	Digits uint8
}

// CutBetween parts two neighbouring values.
func (f *Feature) CutBetween(low, high float64) Cut {
	t := f.Threshold(low, high)
	// The midpoint of 0.3 and 0.6 comes out just below 0.45, and would send that number to the right.
	const fewDigits, sureDigits = 12, 15
	if plain := value.Round(t, fewDigits); t < plain && plain < high && plain == value.Round(t, sureDigits) {
		t = plain
	}
	return Cut{t, digitsToPart(low, t, high)}
}

// digitsToPart is the fewest digits that t can be printed in and still lie
// between low and high, or 0 if it takes all.
func digitsToPart(low, t, high float64) uint8 {
	fewest := 4
	if size := math.Abs(t); 1000 <= size && size < 1e9 {
		fewest = int(math.Log10(size)) + 2 // all of the whole part, and a half
	}
	for digits := fewest; digits < 16; digits++ {
		if rounded := value.Round(t, digits); low <= rounded && rounded < high {
			return uint8(digits)
		}
	}
	return 0
}
