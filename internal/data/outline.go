package data

import "slices"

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
	Values                 []Value // all the different ones; of a number or a date, some
	NumbersRows, NamesRows bool
}

// NewOutline checks the choices against a source's columns.
func NewOutline(source Source, choices Choices) (*Outline, error) {
	r, err := choices.resolve(NamesOf(source))
	o := &Outline{Label: r.label, Weight: r.weight, choices: choices, roles: r, names: source.Columns()}
	for _, f := range r.features {
		o.Features = append(o.Features, OutlinedFeature{Column: f.column, IsListed: f.listed, IsCategorical: f.categorical})
	}
	return o, err
}

func (o *Outline) raw(column int, values []Value) *rawColumn {
	c := &rawColumn{name: o.names[column]}
	for i := range values {
		c.add(&values[i])
	}
	return c
}

// IsLabel says of each of the label's values whether it is one, and not a way to write NULL.
func (o *Outline) IsLabel(values []Value) (isLabel []bool) {
	flags, _ := o.raw(o.Label, values).labelled(o.choices.Missing)
	for i := range values {
		isLabel = append(isLabel, flags.At(i) != 0)
	}
	return isLabel
}

// Table types the columns. Their cells are the values that were given, encoded. It
// also gives each feature's place among the outline's.
func (o *Outline) Table(labels []Value, task string, rows, skipped int) (t *Table, places []int, err error) {
	t = &Table{RemoteRows: rows, Skipped: skipped}
	label := o.raw(o.Label, labels)
	_, numeric := label.labelled(o.choices.Missing)
	if t.Label, t.Warnings, err = label.asLabel(task, numeric, o.choices.Missing); err != nil {
		return nil, nil, err
	}
	if t.Label.Kind == Categorical {
		t.Classes = []uint16{}
	}
	if o.Weight >= 0 {
		t.Weights = []float64{}
	}
	var columns []typed
	for i, f := range o.Features {
		role := o.roles.features[i]
		role.listed = true // its values are distinct, which says nothing of its rows
		c, err := o.raw(f.Column, f.Values).asFeature(role, o.choices.Missing, func(int) error { return nil })
		if err != nil {
			return nil, nil, err
		}
		t.Bytes += int64(c.Bytes())
		columns = append(columns, typed{c, o.roles.features[i], f.NumbersRows, f.NamesRows})
	}
	t.chooseFeatures(columns, o.roles.repeated)
	for _, c := range t.Features {
		places = append(places, slices.IndexFunc(columns, func(other typed) bool { return other.Column == c }))
	}
	return t, places, nil
}
