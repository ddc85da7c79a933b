package ingest

import (
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An Outline types the columns of a table whose rows stay elsewhere, from some
// values of each. The rules are those that [Read] applies to rows.
type Outline struct {
	Label, Weight int // columns of the source; Weight is −1 if there is none
	Features      []OutlinedFeature

	choices Choices
	roles   roles
	names   []string
}

// An OutlinedFeature is a column that may become a feature.
type OutlinedFeature struct {
	Column int
	// IsListed says that it is used even if it only names rows.
	IsListed, IsCategorical bool

	// The caller finds these out.
	Values                 []value.Value // all the different ones; of a number or a date, some
	NumbersRows, NamesRows bool
}

// NewOutline checks the choices against a source's columns.
func NewOutline(source stream.Source, choices Choices) (*Outline, error) {
	choices.Text, choices.AllText, choices.SeeksGroups = nil, false, false
	r, err := choices.resolve(source)
	o := &Outline{Label: r.label, Weight: r.weight, choices: choices, roles: r, names: source.Columns()}
	for _, f := range r.features {
		o.Features = append(o.Features, OutlinedFeature{Column: f.column, IsListed: f.listed, IsCategorical: f.categorical})
	}
	return o, err
}

func (o *Outline) raw(column int, values []value.Value) *rawColumn {
	c := &rawColumn{name: o.names[column], memory: budget.New(0)}
	for i := range values {
		c.add(values[i])
	}
	return c
}

// IsLabel says of each of the label's values whether it is one, and not a way to write NULL.
func (o *Outline) IsLabel(values []value.Value) (isLabel []bool) {
	flags, _ := o.raw(o.Label, values).labelled(o.choices.Missing)
	for i := range values {
		isLabel = append(isLabel, flags.At(i) != 0)
	}
	return isLabel
}

// Type types the columns. Their cells are the values that were given, encoded. It
// also gives each feature's place among the outline's.
func (o *Outline) Type(labels []value.Value, task string) (r *Result, places []int, err error) {
	if len(o.Features) == 0 {
		return nil, nil, ErrNoFeatures
	}
	raw := o.raw(o.Label, labels)
	_, isNumeric := raw.labelled(o.choices.Missing)
	label, warnings, err := raw.asLabel(Choices{Task: task, Positive: o.choices.Positive}, isNumeric, o.choices.Missing)
	if err != nil {
		return nil, nil, err
	}
	var candidates []candidate
	for i, f := range o.Features {
		role := o.roles.features[i]
		role.listed = true       // its values are distinct, which says nothing of its rows
		role.keepsNumbers = true // as the engine cuts those
		c, err := o.raw(f.Column, f.Values).asFeature(role, o.choices.Missing, func(int) error { return nil })
		if err != nil {
			return nil, nil, err
		}
		c.namesPeople = !f.IsListed && private.NamesPeople(c.Name, f.Values)
		candidates = append(candidates, candidate{c, o.roles.features[i], f.NumbersRows, f.NamesRows})
	}
	r = &Result{Columns: &dataset.Columns{}, Warnings: warnings}
	if o.Weight >= 0 {
		r.Weights = &spill.Numbers{}
	}
	places, err = r.choose(label, candidates, o.roles.repeated, false)
	return r, places, err
}
