package info

import "math"

// An ExactSum adds up to 2³¹ floats without rounding, so their order cannot matter.
// It is one long integer, in digits of 32 bits that have room for their carries.
type ExactSum struct{ digits [66]int64 }

// Add adds x.
func (s *ExactSum) Add(x float64) {
	const fractionBits, digitMask = 52, 1<<32 - 1
	bits := math.Float64bits(x)
	whole, exponent := bits&(1<<fractionBits-1), uint(bits>>fractionBits&0x7ff)
	if exponent > 0 {
		whole |= 1 << fractionBits
		exponent--
	}
	sign, shift := int64(bits)>>63|1, exponent%32
	digits := (*[3]int64)(s.digits[exponent/32:])
	digits[0] += sign * int64(whole<<shift&digitMask)
	digits[1] += sign * int64(whole>>(32-shift)&digitMask)
	digits[2] += sign * int64(whole>>(32-shift)>>32)
}

// Value is the sum, to the precision of a float.
func (s *ExactSum) Value() (sum float64) {
	const leastExponent = -1074
	for i := len(s.digits) - 1; i >= 0; i-- {
		if digit := s.digits[i]; digit != 0 {
			sum += math.Ldexp(float64(digit), leastExponent+32*i)
		}
	}
	return sum
}
