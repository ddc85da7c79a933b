package info

import (
	"math"
	"testing"
)

func TestNLogNInAndOutOfItsTable(t *testing.T) {
	for n, want := range map[float64]float64{-1e-17: 0, 0: 0, 0.5: -0.5, 1: 0, 8: 24, 1 << 15: 15 << 15, 1 << 16: 16 << 16, 1 << 70: 70 << 70} {
		if got := NLogN(n); math.Abs(got-want) > 1e-15*math.Abs(want) {
			t.Errorf("NLogN(%v) = %v, want %v", n, got, want)
		}
	}
}

func BenchmarkNLogN(b *testing.B) {
	for name, f := range map[string]func(float64) float64{"table": NLogN, "plain": nLogN} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				f(float64(i % 1000))
			}
		})
	}
}
