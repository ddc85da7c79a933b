package info

// A Contingency table counts rows by label and feature, both numbered from 0.
type Contingency struct {
	labels, features, pairs Frequencies
	pairNumbers             map[uint64]int
}

// Add counts a row in, or with a negative weight out.
func (c *Contingency) Add(label, feature int, weight float64) {
	key := uint64(label)<<32 | uint64(feature)
	pair, known := c.pairNumbers[key]
	if !known {
		if c.pairNumbers == nil {
			c.pairNumbers = map[uint64]int{}
		}
		pair = len(c.pairNumbers)
		c.pairNumbers[key] = pair
	}
	c.labels.Add(label, weight)
	c.features.Add(feature, weight)
	c.pairs.Add(pair, weight)
}

// Empty reports whether no row is counted.
func (c *Contingency) Empty() bool { return c.pairs.Empty() }

// ConditionalEntropy is H(label | feature) = H(label, feature) − H(feature).
func (c *Contingency) ConditionalEntropy() float64 {
	return Gain(c.pairs.Entropy(), c.features.Entropy())
}

// InfoGain is H(label) − H(label | feature).
func (c *Contingency) InfoGain() float64 {
	label, feature := c.labels.Entropy(), c.features.Entropy()
	if c.pairs.distinct == c.features.distinct {
		return label // the feature decides the label, to the last bit
	}
	return Gain(label+feature, c.pairs.Entropy())
}

// GainRatio is InfoGain / H(feature), and 0 for a constant feature.
func (c *Contingency) GainRatio() float64 {
	if split := c.features.Entropy(); split > 0 {
		return min(1, c.InfoGain()/split)
	}
	return 0
}
