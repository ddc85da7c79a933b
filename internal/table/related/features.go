package related

import (
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Feature is one column that a plan adds. It has either a parent or a child.
type Feature struct {
	Name   string
	Kind   Kind
	Parent *Parent
	Child  *Child
	Index  int     // among the parent's columns or dates, or the child's measures
	Window float64 // 0 for all time
}

// A Kind is what a feature takes of its table.
type Kind uint8

const (
	Copy Kind = iota
	Age
	Count
	Mean
	SinceFirst
	SinceLast
)

// Link returns the link to the feature's table.
func (f *Feature) Link() *Link {
	if f.Parent != nil {
		return &f.Parent.Link
	}
	return &f.Child.Link
}

// IsUndated reports whether the feature may be as it is today, and not as it was at a row's time.
func (f *Feature) IsUndated() bool {
	c := f.Child
	return f.Kind == Copy || c != nil && (c.Dating == nil || c.Doubt == OfAll || c.Doubt == OfMeasures && f.Kind == Mean)
}

// Features lists all that a plan makes. Models find them by name, so the names are part of the format.
func (p *Plan) Features() (features []Feature) {
	since, unit := "days since ", " days"
	if p.AsOf != nil && p.AsOf.Kind != schema.Date {
		since, unit = "time since ", " back"
	}
	for i := range p.Parents {
		parent := &p.Parents[i]
		for k, name := range parent.Columns {
			features = append(features, Feature{Name: parent.Name + "." + name, Kind: Copy, Parent: parent, Index: k})
		}
		for k, date := range parent.Dates {
			features = append(features, Feature{Name: since + parent.Name + "." + date.Name, Kind: Age, Parent: parent, Index: k})
		}
	}
	for i := range p.Children {
		c := &p.Children[i]
		if c.Dating != nil {
			features = append(features, Feature{Name: since + "last " + c.Name, Kind: SinceLast, Child: c}, Feature{Name: since + "first " + c.Name, Kind: SinceFirst, Child: c})
		}
		for _, window := range slices.Concat([]float64{0}, c.Windows) {
			end := ")"
			if window == 1 && unit == " days" {
				end = ", 1 day)"
			} else if window > 0 {
				end = ", " + value.FormatNumber(window) + unit + ")"
			}
			features = append(features, Feature{Name: "count(" + c.Name + end, Kind: Count, Child: c, Window: window})
			for k, m := range c.Measures {
				features = append(features, Feature{Name: c.nameOf(m) + end, Kind: Mean, Child: c, Index: k, Window: window})
			}
		}
	}
	return features
}

// nameOf puts a measure's column right after its table, and before what tells two paths to that table apart.
func (c *Child) nameOf(m Measure) string {
	column, path := c.Table+"."+m.Name, c.Name[len(c.Table):]
	if m.Category == nil {
		return "mean(" + column + path
	}
	return "share(" + column + " = " + m.Category.String() + path
}

// IsSound reports whether training could have made a stored plan.
func (p *Plan) IsSound() bool {
	isSound := p.AsOf == nil || p.AsOf.isSound()
	for _, parent := range p.Parents {
		isSound = isSound && parent.isSound() && (p.AsOf != nil || parent.Dates == nil && parent.Start == nil) &&
			(parent.Start == nil || parent.Start.isSound()) && !slices.ContainsFunc(parent.Dates, func(c Column) bool { return !c.isSound() })
	}
	for _, c := range p.Children {
		isSound = isSound && c.isSound() && len(c.Name) >= len(c.Table) && slices.IsSorted(c.Windows) &&
			(c.Dating == nil && c.Windows == nil || c.Dating != nil && p.AsOf != nil && c.Dating.isSound()) &&
			!slices.ContainsFunc(c.Measures, func(m Measure) bool { return !m.isSound() })
	}
	return isSound
}

func (l Link) isSound() bool {
	return len(l.Key) > 0 && len(l.Key) == len(l.From) && l.Match <= InAnyCase
}

func (c Column) isSound() bool {
	return c.Kind <= schema.Date && c.Notation <= schema.YearMonth && c.Grain <= Months
}

func (d Dating) isSound() bool {
	return len(d.Columns)+len(d.Via) > 0 && !slices.ContainsFunc(d.Columns, func(c Column) bool { return !c.isSound() }) &&
		!slices.ContainsFunc(d.Via, func(via Via) bool { return !via.Link.isSound() || !via.Dating.isSound() })
}
