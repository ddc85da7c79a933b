package functions

import (
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/info"
	"github.com/sqlite-dtree/sqlite-dtree/internal/score"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
)

// ofScores makes a measure of scores beside whether each row is positive.
func ofScores(start func() scoreCounter) aggregate {
	return func(*session) host.Aggregate { return &scoreMeasure{measure{counter: outcomes{start()}, weightAt: 2}} }
}

// A scoreMeasure skips a row with any NULL.
type scoreMeasure struct{ measure }

func (m *scoreMeasure) Step(args []data.Value) error    { return m.moveKnown(args, 1) }
func (m *scoreMeasure) Inverse(args []data.Value) error { return m.moveKnown(args, -1) }

func (m *scoreMeasure) moveKnown(args []data.Value, sign float64) error {
	if slices.ContainsFunc(args, data.IsNull) {
		return nil
	}
	return m.move(args, sign)
}

type scoreCounter interface {
	add(isPositive bool, score data.Value, weight float64) error
	Value() (data.Value, error)
}

// outcomes reads the first argument as true or false.
type outcomes struct{ scoreCounter }

func (o outcomes) count(args []data.Value, weight float64) error {
	actual, isNumber := data.AsNumber(args[0])
	if x := actual.Float(); !isNumber || x != 0 && x != 1 {
		return fmt.Errorf("the first argument must be true or false (1 or 0), but got %s; pass a comparison, such as label = 'yes'", data.Describe(args[0]))
	}
	return o.add(actual.Float() == 1, args[1], weight)
}

type aucCounter struct {
	ranking score.Ranking
	sides   [2]info.Count // which, unlike a sum of weights, know when a window has none
}

func newAUCCounter() scoreCounter { return &aucCounter{} }

func (c *aucCounter) add(isPositive bool, arg data.Value, weight float64) error {
	x, isNumber := data.AsNumber(arg)
	if !isNumber {
		return fmt.Errorf("the score must be a number, but got %s; for a date pass julianday(…), and for a blank nullif(…, '')", data.Describe(arg))
	}
	c.ranking.Add(x.Float(), score.Row(isPositive, weight))
	c.sides[data.Bool(isPositive).Int()].Add(weight)
	return nil
}

func (c *aucCounter) Value() (data.Value, error) {
	if c.sides[0].Empty() || c.sides[1].Empty() {
		return data.Value{}, nil
	}
	return data.Float(c.ranking.Curve().AUC()), nil
}

type lossCounter struct {
	rows info.Count
	loss info.Sum
}

func newLossCounter() scoreCounter { return &lossCounter{} }

func (c *lossCounter) add(isPositive bool, arg data.Value, weight float64) error {
	p, err := probability(arg)
	if !isPositive {
		p = 1 - p
	}
	c.rows.Add(weight)
	c.loss.Add(weight * score.LogLoss(p))
	return err
}

func (c *lossCounter) Value() (data.Value, error) {
	if c.rows.Empty() {
		return data.Value{}, nil
	}
	return data.Float(c.loss.Value() / c.rows.Weight()), nil
}
