package functions

import (
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// ofScores makes a measure of scores beside whether each row is positive.
func ofScores(start func() scoreCounter) aggregate {
	return func(*session) host.Aggregate { return &scoreMeasure{measure{counter: outcomes{start()}, weightAt: 2}} }
}

// A scoreMeasure skips a row with any NULL.
type scoreMeasure struct{ measure }

func (m *scoreMeasure) Step(args []value.Value) error    { return m.moveKnown(args, 1) }
func (m *scoreMeasure) Inverse(args []value.Value) error { return m.moveKnown(args, -1) }

func (m *scoreMeasure) moveKnown(args []value.Value, sign float64) error {
	if slices.ContainsFunc(args, value.IsNull) {
		return nil
	}
	return m.move(args, sign)
}

type scoreCounter interface {
	add(isPositive bool, score value.Value, weight float64) error
	Value() (value.Value, error)
}

// outcomes reads the first argument as true or false.
type outcomes struct{ scoreCounter }

func (o outcomes) count(args []value.Value, weight float64) error {
	actual, isNumber := value.AsNumber(args[0])
	if x := actual.Float(); !isNumber || x != 0 && x != 1 {
		return fmt.Errorf("the first argument must be true or false (1 or 0), but got %s; pass a comparison, such as label = 'yes'", value.Describe(args[0]))
	}
	return o.add(actual.Float() == 1, args[1], weight)
}

// A rankCounter gives a measure of how scores order the rows.
type rankCounter struct {
	ranking        metrics.Ranking
	sides          [2]info.Count // which, unlike a sum of weights, know when a window has none
	of             func(metrics.Curve) float64
	needsNegatives bool
}

func newAUCCounter() scoreCounter { return &rankCounter{of: metrics.Curve.AUC, needsNegatives: true} }

func newPrecisionCounter() scoreCounter { return &rankCounter{of: metrics.Curve.AveragePrecision} }

func (c *rankCounter) add(isPositive bool, arg value.Value, weight float64) error {
	x, isNumber := value.AsNumber(arg)
	if !isNumber {
		return fmt.Errorf("the score must be a number, but got %s; for a date pass julianday(…), and for a blank nullif(…, '')", value.Describe(arg))
	}
	c.ranking.Add(x.Float(), metrics.Row(isPositive, weight))
	c.sides[value.Bool(isPositive).Int()].Add(weight)
	return nil
}

func (c *rankCounter) Value() (value.Value, error) {
	if c.sides[0].Empty() && c.needsNegatives || c.sides[1].Empty() {
		return value.Value{}, nil
	}
	return value.Float(c.of(c.ranking.Curve())), nil
}

type lossCounter struct {
	rows info.Count
	loss info.Sum
}

func newLossCounter() scoreCounter { return &lossCounter{} }

func (c *lossCounter) add(isPositive bool, arg value.Value, weight float64) error {
	p, err := probability(arg)
	if !isPositive {
		p = 1 - p
	}
	c.rows.Add(weight)
	c.loss.Add(weight * metrics.LogLoss(p))
	return err
}

func (c *lossCounter) Value() (value.Value, error) {
	if c.rows.Empty() {
		return value.Value{}, nil
	}
	return value.Float(c.loss.Value() / c.rows.Weight()), nil
}
