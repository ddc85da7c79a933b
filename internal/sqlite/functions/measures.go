package functions

import (
	"context"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/study/worksheet"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A counter takes rows in, or with a negative weight out, and measures them.
type counter interface {
	count(args []value.Value, weight float64) error
	Value() (value.Value, error)
}

// A measure is the window function of a counter. It skips the rows without a
// label or without weight; the weight follows the other arguments.
type measure struct {
	counter
	weightAt int
	total    float64
}

func (m *measure) Step(args []value.Value) error    { return m.move(args, 1) }
func (m *measure) Inverse(args []value.Value) error { return m.move(args, -1) }

func (m *measure) move(args []value.Value, sign float64) (err error) {
	if value.IsNull(args[0]) {
		return nil
	}
	weight := 1.0
	if len(args) > m.weightAt {
		if weight, err = schema.ReadWeight(args[m.weightAt]); err != nil || weight == 0 {
			return err
		}
		m.total += sign * weight
		if err := schema.CheckTotalWeight(m.total); err != nil {
			return err
		}
	}
	return m.count(args, sign*weight)
}

// ofLabels makes a measure of the labels alone.
func ofLabels(of func(*info.Frequencies) float64) aggregate {
	return func(*session) host.Aggregate { return &measure{counter: &labelCounter{of: of}, weightAt: 1} }
}

type labelCounter struct {
	labels value.Dictionary
	tally  info.Frequencies
	of     func(*info.Frequencies) float64
}

func (c *labelCounter) count(args []value.Value, weight float64) error {
	c.tally.Add(c.labels.Code(args[0]), weight)
	return nil
}

func (c *labelCounter) Value() (value.Value, error) {
	if c.tally.Empty() {
		return value.Value{}, nil
	}
	return value.Float(c.of(&c.tally)), nil
}

// ofPairs makes a measure of labels beside a feature.
func ofPairs(of func(*info.Contingency) float64) aggregate {
	return func(*session) host.Aggregate { return &measure{counter: &pairCounter{of: of}, weightAt: 2} }
}

type pairCounter struct {
	labels, values value.Dictionary
	table          info.Contingency
	of             func(*info.Contingency) float64
}

func (c *pairCounter) count(args []value.Value, weight float64) error {
	c.table.Add(c.labels.Code(args[0]), c.values.Code(args[1]), weight)
	return nil
}

func (c *pairCounter) Value() (value.Value, error) {
	if c.table.Empty() {
		return value.Value{}, nil
	}
	return value.Float(c.of(&c.table)), nil
}

func bestThreshold(*session) host.Aggregate {
	return &measure{counter: &pointCounter{points: map[point]info.Count{}}, weightAt: 2}
}

type point struct {
	x     float64
	class int
}

type pointCounter struct {
	labels value.Dictionary
	points map[point]info.Count
}

// count leaves out NULL, which is a branch of its own whatever the threshold.
func (c *pointCounter) count(args []value.Value, weight float64) error {
	x, err := (&schema.Feature{Kind: schema.Numeric}).Encode(args[1])
	if err != nil {
		return fmt.Errorf("the second argument must be a number, but got %s; for a date pass julianday(…), and for categories use info_gain", value.Describe(args[1]))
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

func (c *pointCounter) Value() (value.Value, error) {
	points := make([]info.Point, 0, len(c.points))
	for p, count := range c.points {
		points = append(points, info.Point{X: p.x, Class: p.class, Weight: count.Weight()})
	}
	if t, found := info.BestThreshold(points); found {
		return value.Float(t), nil
	}
	return value.Value{}, nil
}

func probability(arg value.Value) (float64, error) {
	n, ok := value.AsNumber(arg)
	if p := n.Float(); ok && 0 <= p && p <= 1 {
		return p, nil
	}
	return 0, fmt.Errorf("a probability must be from 0 to 1, but got %s", value.Describe(arg))
}

func selfInformation(_ *session, args []value.Value) (value.Value, error) {
	if value.IsNull(args[0]) || value.IsNull(args[len(args)-1]) {
		return value.Value{}, nil
	}
	p, err := probability(args[0])
	if err != nil || len(args) == 1 {
		return value.Float(math.Abs(math.Log2(p))), err
	}
	base, _ := value.AsNumber(args[1])
	if b := base.Float(); b <= 1 || math.IsInf(b, 0) {
		return value.Value{}, fmt.Errorf("the base must be a number above 1, such as 2 or 10, but got %s", value.Describe(args[1]))
	}
	return value.Float(math.Abs(math.Log2(p) / math.Log2(base.Float()))), nil
}

func binaryEntropy(_ *session, args []value.Value) (value.Value, error) {
	if value.IsNull(args[0]) {
		return value.Value{}, nil
	}
	p, err := probability(args[0])
	return value.Float(info.Entropy([]float64{p, 1 - p})), err
}

func featureGains(s *session, args []value.Value) (host.Rows, error) {
	gains, err := withTraining(s, args, nil, func(ctx context.Context, src *source, label string, o options.Options) ([]worksheet.FeatureGain, error) {
		gains, warnings, err := worksheet.FeatureGains(ctx, src, label, o)
		s.warn(warnings...)
		return gains, err
	})
	return host.List(len(gains), func(i int) []value.Value {
		g := gains[i]
		return []value.Value{
			value.Text(g.Feature), value.Text(g.Kind), value.Float(g.Gain), value.Float(g.GainRatio), g.Threshold, integer(g.Distinct), integer(g.Nulls),
		}
	}), err
}
