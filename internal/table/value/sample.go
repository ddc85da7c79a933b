package value

// ShareThat returns the share of the values that pass a test. It tries about that many, evenly spaced.
func ShareThat(values []Value, sampled int, passes func(Value) bool) float64 {
	passed, tried := 0, 0
	for i := 0; i < len(values); i += 1 + len(values)/sampled {
		if tried++; passes(values[i]) {
			passed++
		}
	}
	return float64(passed) / float64(max(1, tried))
}
