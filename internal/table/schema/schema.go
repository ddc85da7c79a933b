// Package schema says how the columns of a table are read. A [Feature] turns a value into a
// number, in training and in prediction alike, and a [Binding] finds the features in a source.
package schema

import (
	"errors"
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// The two tasks.
const (
	Classification = "classification"
	Regression     = "regression"
)

// The most features that a model may have, and the most classes.
const (
	MaxFeatures = 10_000
	MaxClasses  = 10_000
)

// A Schema is the label and the features of a table.
type Schema struct {
	Label      Feature
	Features   []Feature
	IsWeighted bool // or else every row weighs 1
}

// IsRegression reports whether the label is a number, and not a class.
func (s *Schema) IsRegression() bool { return s.Label.Kind != Categorical }

// Task is Classification or Regression.
func (s *Schema) Task() string {
	if s.IsRegression() {
		return Regression
	}
	return Classification
}

// ReadWeight reads a row's weight: a finite number, not below 0.
func ReadWeight(v value.Value) (float64, error) {
	n, ok := value.AsNumber(v)
	if weight := n.Float(); ok && weight >= 0 && !math.IsInf(weight, 0) {
		return weight, nil
	}
	return 0, fmt.Errorf("a weight must be a finite number that is not negative, but got %s", value.Describe(v))
}

// CheckTotalWeight refuses weights whose sum would overflow in the formulas.
func CheckTotalWeight(total float64) error {
	if !(total <= 1e305) {
		return errors.New("the weights add up to more than 1e305; scale them down")
	}
	return nil
}

// WhyBlobs follows a message about a BLOB where a number was likely meant.
const WhyBlobs = "Python's sqlite3 stores a numpy integer as a BLOB, so convert it with int() or .tolist() before inserting it"

// HowToMend advises on a value that is no number.
func HowToMend(v value.Value, advice string) string {
	if v.Type() == value.BlobType {
		return WhyBlobs
	}
	return advice
}
