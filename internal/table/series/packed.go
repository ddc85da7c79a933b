package series

import (
	"math"
	"slices"
)

// Packed numbers have six digits each, between their least and their greatest. That makes
// them small to store, and lets SQL hold exactly the same numbers in a short text.
type Packed struct {
	Least, Unit float64
	Codes       []int32 // from 0 to MostCode
}

// MostCode is the greatest number of six digits.
const MostCode = 999_999

// Pack rounds some numbers, after multiplying them by a factor.
func Pack(numbers []float64, factor float64) Packed {
	least := slices.Min(numbers)
	unit := (slices.Max(numbers) - least) / MostCode
	p := Packed{Least: least * factor, Unit: unit * factor, Codes: make([]int32, len(numbers))}
	for i := 0; unit > 0 && i < len(numbers); i++ {
		p.Codes[i] = int32(min(MostCode, math.Round((numbers[i]-least)/unit)))
	}
	return p
}

// At returns the i-th number.
func (p *Packed) At(i int) float64 { return p.Least + float64(p.Unit*float64(p.Codes[i])) }
