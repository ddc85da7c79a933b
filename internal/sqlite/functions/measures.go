package functions

import (
	"context"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/explain"
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
)

// A counter takes rows in, or with a negative weight out, and measures them.
type counter interface {
	count(args []data.Value, weight float64) error
	Value() (data.Value, error)
}

// A measure is the window function of a counter. It skips the rows without a
// label or without weight; the weight follows the other arguments.
type measure struct {
	counter
	weightAt int
	total    float64
}

func (m *measure) Step(args []data.Value) error    { return m.move(args, 1) }
func (m *measure) Inverse(args []data.Value) error { return m.move(args, -1) }

func (m *measure) move(args []data.Value, sign float64) (err error) {
	if data.IsNull(args[0]) {
		return nil
	}
	weight := 1.0
	if len(args) > m.weightAt {
		if weight, err = data.ReadWeight(args[m.weightAt]); err != nil || weight == 0 {
			return err
		}
		m.total += sign * weight
		if err := data.CheckTotalWeight(m.total); err != nil {
			return err
		}
	}
	return m.count(args, sign*weight)
}

// ofLabels makes a measure of the labels alone.
func ofLabels(of func(*info.Tally) float64) aggregate {
	return func(*session) host.Aggregate { return &measure{counter: &labelCounter{of: of}, weightAt: 1} }
}

type labelCounter struct {
	labels data.Dictionary
	tally  info.Tally
	of     func(*info.Tally) float64
}

func (c *labelCounter) count(args []data.Value, weight float64) error {
	c.tally.Add(c.labels.Code(args[0]), weight)
	return nil
}

func (c *labelCounter) Value() (data.Value, error) {
	if c.tally.Empty() {
		return data.Value{}, nil
	}
	return data.Float(c.of(&c.tally)), nil
}

// ofPairs makes a measure of labels beside a feature.
func ofPairs(of func(*info.Contingency) float64) aggregate {
	return func(*session) host.Aggregate { return &measure{counter: &pairCounter{of: of}, weightAt: 2} }
}

type pairCounter struct {
	labels, values data.Dictionary
	table          info.Contingency
	of             func(*info.Contingency) float64
}

func (c *pairCounter) count(args []data.Value, weight float64) error {
	c.table.Add(c.labels.Code(args[0]), c.values.Code(args[1]), weight)
	return nil
}

func (c *pairCounter) Value() (data.Value, error) {
	if c.table.Empty() {
		return data.Value{}, nil
	}
	return data.Float(c.of(&c.table)), nil
}

func bestThreshold(*session) host.Aggregate {
	return &measure{counter: &pointCounter{points: map[point]info.Count{}}, weightAt: 2}
}

type point struct {
	x     float64
	class int
}

type pointCounter struct {
	labels data.Dictionary
	points map[point]info.Count
}

// count leaves out NULL, which is a branch of its own whatever the threshold.
func (c *pointCounter) count(args []data.Value, weight float64) error {
	x, err := (&data.Feature{Kind: data.Numeric}).Encode(args[1])
	if err != nil {
		return fmt.Errorf("the second argument must be a number, but got %s; for a date pass julianday(…), and for categories use info_gain", data.Describe(args[1]))
	} else if math.IsNaN(x) {
		return nil
	}
	p := point{x, c.labels.Code(args[0])}
	count := c.points[p]
	count.Add(weight)
	c.points[p] = count
	if count.Empty() {
		delete(c.points, p)
	}
	return nil
}

func (c *pointCounter) Value() (data.Value, error) {
	points := make([]info.Point, 0, len(c.points))
	for p, count := range c.points {
		points = append(points, info.Point{X: p.x, Class: p.class, Weight: count.Weight()})
	}
	if t, found := info.BestThreshold(points); found {
		return data.Float(t), nil
	}
	return data.Value{}, nil
}

func probability(arg data.Value) (float64, error) {
	n, ok := data.AsNumber(arg)
	if p := n.Float(); ok && 0 <= p && p <= 1 {
		return p, nil
	}
	return 0, fmt.Errorf("a probability must be from 0 to 1, but got %s", data.Describe(arg))
}

func selfInformation(_ *session, args []data.Value) (data.Value, error) {
	if data.IsNull(args[0]) || data.IsNull(args[len(args)-1]) {
		return data.Value{}, nil
	}
	p, err := probability(args[0])
	if err != nil || len(args) == 1 {
		return data.Float(math.Abs(math.Log2(p))), err
	}
	base, _ := data.AsNumber(args[1])
	if b := base.Float(); b <= 1 || math.IsInf(b, 0) {
		return data.Value{}, fmt.Errorf("the base must be a number above 1, such as 2 or 10, but got %s", data.Describe(args[1]))
	}
	return data.Float(math.Abs(math.Log2(p) / math.Log2(base.Float()))), nil
}

func binaryEntropy(_ *session, args []data.Value) (data.Value, error) {
	if data.IsNull(args[0]) {
		return data.Value{}, nil
	}
	p, err := probability(args[0])
	return data.Float(info.Entropy([]float64{p, 1 - p})), err
}

func featureGains(s *session, args []data.Value) (host.Rows, error) {
	gains, err := withTraining(s, args, nil, func(ctx context.Context, src *source, label string, o learn.Options) ([]explain.FeatureGain, error) {
		gains, warnings, err := explain.FeatureGains(ctx, src, label, o)
		s.warn(warnings...)
		return gains, err
	})
	return host.List(len(gains), func(i int) []data.Value {
		g := gains[i]
		return []data.Value{
			data.Text(g.Feature), data.Text(g.Kind), data.Float(g.Gain), data.Float(g.GainRatio), g.Threshold, integer(g.Distinct), integer(g.Nulls),
		}
	}), err
}
