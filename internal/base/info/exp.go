package info

import "math"

// Exp is eˣ, with the same bits on every processor of an architecture. Training
// must use it: math.Exp and math.Pow fuse a multiply and an add where they can.
func Exp(x float64) float64 { return math.Exp2(x * math.Log2E) }
