package schema

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Labelled reads a source that holds a model's label as well as its features.
type Labelled struct {
	// Classes are the label's, followed by any others that have been met.
	Classes []value.Value
	// UsuallyUnknown, if set, gives the share of the training rows whose value of a feature the model does not know by name.
	UsuallyUnknown func(feature int) float64

	PassedOver PassedOver

	binding  *Binding
	label    *Feature
	next     func() ([]value.Value, error) // the features, the extra columns, the label, and any weight
	extra    int
	values   []value.Value // of the last row
	others   value.Dictionary
	unknowns *unknowns
}

// An Outcome is a row's encoded label, and its weight.
type Outcome struct{ Actual, Weight float64 }

// NewLabelled starts reading a source. Rows weigh 1 unless it has the column weight.
// It also reads some extra columns, for Extra.
func NewLabelled(source stream.Source, binding *Binding, label *Feature, weight string, extra ...int) (*Labelled, error) {
	names := stream.NamesOf(source)
	column, err := names.Find(label.Name)
	if err != nil {
		return nil, fmt.Errorf("the model's label is needed: %w", err)
	}
	columns := slices.Concat(binding.Columns, extra, []int{column})
	if column, err := names.Find(weight); err == nil && weight != "" {
		columns = append(columns, column)
	}
	l := &Labelled{Classes: slices.Clone(label.Categories), binding: binding, extra: len(extra), label: label, unknowns: newUnknowns(binding)}
	l.PassedOver.LacksWeights = weight != "" && names.Index(weight) < 0
	l.next, err = stream.Select(source, columns)
	return l, err
}

// PassedOver is what a source's rows lacked.
type PassedOver struct {
	Unlabelled, Weightless int
	LacksWeights           bool // as a whole column
}

// Read encodes the next row that has a label and a weight, or gives io.EOF.
func (l *Labelled) Read(row []float64, o *Outcome) (err error) {
	for {
		if l.values, err = l.next(); err != nil {
			return err
		}
		rest := l.values[len(l.binding.Columns)+l.extra:]
		o.Weight = 1
		o.Actual, err = l.encodeLabel(rest[0])
		if err == nil && !math.IsNaN(o.Actual) && len(rest) > 1 {
			o.Weight, err = ReadWeight(rest[1])
		}
		if err != nil {
			return err
		}
		if !math.IsNaN(o.Actual) && o.Weight > 0 {
			err = l.binding.Encode(l.values, row)
			l.unknowns.add(l.values, row)
			return err
		} else if math.IsNaN(o.Actual) {
			l.PassedOver.Unlabelled++
		} else {
			l.PassedOver.Weightless++
		}
	}
}

func (l *Labelled) encodeLabel(v value.Value) (float64, error) {
	actual, err := l.label.Encode(v)
	if err != nil || actual != Unseen || l.label.Kind != Categorical {
		return actual, err
	}
	class := len(l.label.Categories) + l.others.Code(v)
	if class == len(l.Classes) {
		l.Classes = append(l.Classes, value.Clone(v))
	}
	if l.others.Len() > MaxClasses {
		return 0, fmt.Errorf("the source has more than %d labels that the model never saw; is it the right table?", MaxClasses)
	}
	return float64(class), nil
}

// Warnings name the features and the labels that did not fit the model, in the rows that have been read.
func (l *Labelled) Warnings() []string {
	warnings := append([]string{}, l.FeatureWarnings()...)
	if l.others.Len() == 0 {
		return warnings
	}
	example := l.Classes[len(l.label.Categories)]
	if l.label.NamesPeople() || private.HasContact(example) {
		return append(warnings, "Some labels match no class of the model, so their rows count as wrong.")
	}
	return append(warnings, fmt.Sprintf("Some labels match no class of the model, so their rows count as wrong: %s is one; %s",
		value.Describe(example), suggest.Instead(example.String(), "classes", l.label.CategoryNames())))
}

// FeatureWarnings are those of the Warnings that are not about the label.
func (l *Labelled) FeatureWarnings() []string {
	if l.UsuallyUnknown == nil {
		return l.unknowns.warnings(func(int) float64 { return 0 })
	}
	return l.unknowns.warnings(l.UsuallyUnknown)
}

// Value is the i-th of the binding's columns in the last row, as it was read.
func (l *Labelled) Value(i int) value.Value { return l.values[i] }

// Extra is the last row's extra columns.
func (l *Labelled) Extra() []value.Value { return l.values[len(l.binding.Columns):][:l.extra] }

// CheckAllSeen refuses the last row if it had a new class or category.
func (l *Labelled) CheckAllSeen(row []float64) error {
	const neverSaw = "the model never saw %s in %s; pass the rows that it was trained on"
	if l.others.Len() > 0 {
		return fmt.Errorf(neverSaw, value.Describe(l.Classes[len(l.Classes)-1]), suggest.Quote(l.label.Name))
	}
	for i, feature := range l.binding.Features {
		if f := &l.binding.specs[feature]; len(f.Categories) > 0 && row[feature] == Unseen {
			return fmt.Errorf(neverSaw, value.Describe(l.values[i]), suggest.Quote(f.Name))
		}
	}
	return nil
}
