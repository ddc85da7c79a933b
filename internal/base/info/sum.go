package info

// Sum adds floats and keeps what rounding drops, so that adding a huge term
// and taking it away again leaves the small ones whole.
type Sum struct{ rounded, dropped float64 }

// Add adds x, by Knuth's two-sum.
func (s *Sum) Add(x float64) {
	next := s.rounded + x
	taken := next - s.rounded
	s.dropped += (s.rounded - (next - taken)) + (x - taken)
	s.rounded = next
}

// Value is the sum so far.
func (s Sum) Value() float64 { return s.rounded + s.dropped }

// Total is the sum of counts.
func Total(counts []float64) float64 {
	var sum Sum
	for _, count := range counts {
		sum.Add(count)
	}
	return sum.Value()
}
