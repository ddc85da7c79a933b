package related

import (
	"math"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Grain is how finely a column tells times apart. An order of 31 May may have come at any hour, so it only counts from 1 June on.
type Grain uint8

// The numbers are stored.
const (
	Exact Grain = iota
	Days
	Months
)

// cutoff returns the time before which a column's values are surely earlier than a row's time.
func (g Grain) cutoff(asOf float64) float64 {
	switch g {
	case Days:
		return math.Floor(asOf/value.Day) * value.Day
	case Months:
		year, month, _ := time.UnixMilli(int64(asOf)).UTC().Date()
		return float64(time.Date(year, month, 1, 0, 0, 0, 0, time.UTC).UnixMilli())
	}
	return asOf
}
