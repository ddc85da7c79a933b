package info

import "math"

// Count is a weight that rows join and leave. It is exactly 0 once all have left.
type Count struct {
	weight Sum
	rows   int
}

// Add counts a row in, or with a negative weight counts it out again.
func (c *Count) Add(weight float64) {
	c.weight.Add(weight)
	if weight > 0 {
		c.rows++
	} else if c.rows--; c.rows == 0 {
		c.weight = Sum{}
	}
}

// Weight is the weight of the rows now counted.
func (c Count) Weight() float64 { return max(0, c.weight.Value()) }

// Empty reports whether no row is counted.
func (c Count) Empty() bool { return c.rows == 0 }

// Frequencies count values numbered from 0 as rows enter and leave a window.
type Frequencies struct {
	counts   []Count
	total    Count
	distinct int

	// A window asks for a measure after every row. Over many values, summing
	// them all each time would be quadratic, so these sums then keep up instead.
	asked, running bool
	nLogN, squares Sum
}

// fewValues is how many counts are cheap enough to sum for every row.
const fewValues = 64

// Add counts a row with that value in, or with a negative weight out.
func (t *Frequencies) Add(value int, weight float64) {
	for value >= len(t.counts) {
		t.counts = append(t.counts, Count{})
	}
	count := &t.counts[value]
	if count.Empty() {
		t.distinct++
	}
	if t.running {
		t.run(count.Weight(), -1)
	}
	count.Add(weight)
	t.total.Add(weight)
	if t.running {
		t.run(count.Weight(), 1)
	}
	if count.Empty() {
		t.distinct--
	}
}

func (t *Frequencies) run(count, sign float64) {
	t.nLogN.Add(sign * NLogN(count))
	t.squares.Add(sign * (count * count))
}

// Empty reports whether no row is counted.
func (t *Frequencies) Empty() bool { return t.total.Empty() }

// Entropy is the entropy of the values now counted.
func (t *Frequencies) Entropy() float64 {
	if !t.useRunningSums() {
		return Entropy(t.weights())
	}
	if t.distinct < 2 {
		return 0
	}
	total := t.total.Weight()
	return max(0, math.Log2(total)-t.nLogN.Value()/total)
}

// Gini is the Gini impurity of the values now counted.
func (t *Frequencies) Gini() float64 {
	if !t.useRunningSums() {
		return Gini(t.weights())
	}
	if t.distinct < 2 {
		return 0
	}
	total := t.total.Weight()
	return max(0, 1-t.squares.Value()/total/total)
}

func (t *Frequencies) useRunningSums() bool {
	total := t.total.Weight()
	squareFits := 1e-100 < total && total < 1e100
	wanted := t.asked && len(t.counts) > fewValues && squareFits
	if wanted && !t.running {
		t.nLogN, t.squares = Sum{}, Sum{}
		for _, count := range t.counts {
			t.run(count.Weight(), 1)
		}
	}
	t.asked, t.running = true, wanted
	return wanted
}

func (t *Frequencies) weights() []float64 {
	weights := make([]float64, len(t.counts))
	for i, count := range t.counts {
		weights[i] = count.Weight()
	}
	return weights
}
