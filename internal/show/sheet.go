package show

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A Sheet is a scorecard in words.
type Sheet struct {
	Label   string // with the class that the points are for
	Opening string // where to start, and what the total means
	Closing string // what a value gets that no line names
	Terms   []Term
}

// A Term is the lines of one column, or of two. A row meets one of them.
type Term struct {
	Columns string
	Entries []Entry
}

// An Entry is a line as it is printed.
type Entry struct {
	Values, Points string
	// Strength is from −1 to 1, beside the strongest line of the card.
	Strength float64
	Support  float64
	// Lines has several for the rows that a rule of two columns does not hold for.
	Lines []model.Line
}

// IsMet reports whether the entry has one of the lines that a row meets.
func (e *Entry) IsMet(met []model.Line) bool {
	return slices.ContainsFunc(e.Lines, func(own model.Line) bool { return slices.ContainsFunc(met, own.Is) })
}

// A Wording has what differs between the readers of a sheet.
type Wording struct {
	Null        string
	HidesPeople bool
}

// ForSQL is the wording for those who have the model itself.
var ForSQL = Wording{Null: "NULL"}

// Sheet words a model's card.
func (w Wording) Sheet(m *model.Model, card *model.Card) Sheet {
	s := Sheet{Label: sqltext.Visible(m.Label.Name), Closing: "Any other value, or " + w.Null + ", adds nothing."}
	switch start := Grouped(card.Start); {
	case card.Multiplies():
		s.Opening, s.Closing = "start at "+start+", and multiply by each line that is true", "Any other value, or "+w.Null+", changes nothing."
	case m.IsRegression():
		s.Opening = "start at " + start + ", and add each line that is true"
	default:
		s.Label += " = " + Word(m.Label.Categories[1])
		s.Opening = fmt.Sprintf("start at %s; 0 is an even chance, and each %d points double the odds", start, model.PointsToDouble)
		if m.ClassWeights != nil {
			s.Opening += "; it is predicted above " + Grouped(card.Cutoff)
		}
	}
	if card.Terms == nil {
		s.Closing = "The card has no lines."
	}
	strongest := 0.0
	for _, line := range card.Lines() {
		strongest = max(strongest, math.Abs(line.Score))
	}
	for _, lines := range card.Terms {
		term := w.term(m, lines)
		for i := range term.Entries {
			e := &term.Entries[i]
			e.Points, e.Strength = Points(card, e.Lines[0].Points), e.Lines[0].Score/strongest
			for _, line := range e.Lines {
				e.Support += line.Support
			}
		}
		s.Terms = append(s.Terms, term)
	}
	return s
}

// Points spells a line's points with their sign, or its factor.
func Points(card *model.Card, points float64) string {
	if card.Multiplies() {
		return "×" + Grouped(points)
	} else if points > 0 {
		return "+" + Grouped(points)
	}
	return Grouped(points)
}

func (w Wording) term(m *model.Model, lines model.Term) (t Term) {
	if !lines.IsPair() {
		f := &m.Features[lines[0].Region[0].Feature]
		t.Columns = sqltext.Visible(f.Name)
		for _, line := range lines {
			t.Entries = append(t.Entries, Entry{Values: w.values(f, &line.Region[0].Condition, line.Score == 0), Lines: []model.Line{line}})
		}
		return t
	}
	holds := max(0, slices.IndexFunc(lines, func(l model.Line) bool { return l.Score != 0 }))
	var names []string
	for _, bound := range lines[holds].Region {
		names = append(names, Subject(&m.Features[bound.Feature]))
	}
	return Term{strings.Join(names, " and "), []Entry{
		{Values: w.Sentence(m, lines[holds]), Lines: lines[holds : holds+1]},
		{Values: "otherwise", Lines: slices.Delete(slices.Clone(lines), holds, holds+1)},
	}}
}

// Sentence says a line with the names of its columns.
func (w Wording) Sentence(m *model.Model, line model.Line) string {
	var parts []string
	for _, bound := range line.Region {
		f, c := &m.Features[bound.Feature], &bound.Condition
		switch statement := Statement(f, c); {
		case statement == "" && line.Score == 0 && c.Null && (c.HasNumbers() || len(c.Codes) > 0) && len(line.Region) == 1:
			parts = append(parts, Subject(f)+" is "+w.values(f, c, true)+", or unknown")
		case statement == "":
			parts = append(parts, Subject(f)+" is "+w.values(f, c, false))
		case c.Null:
			parts = append(parts, statement+" or is "+w.Null)
		default:
			parts = append(parts, statement)
		}
	}
	return strings.Join(parts, "; and ")
}

// values says what a line takes of one column. A line of no points need not name NULL or the unknown values, as the sheet's closing does.
func (w Wording) values(f *schema.Feature, c *model.Condition, isNeutral bool) string {
	relation, values := Outcome(f, c, len(c.Codes))
	var text string
	switch {
	case f.Kind == schema.Categorical && len(c.Codes) > 0:
		text = w.categories(f, c, isNeutral)
	case relation == "is" && c.HasNumbers():
		return "not " + w.Null
	case relation == "is":
		return w.Null
	case relation == "=":
		text = values[0]
	default:
		text = span(f, c)
	}
	if c.Null && !isNeutral {
		text += ", or " + w.Null
	}
	return text
}

func span(f *schema.Feature, c *model.Condition) string {
	var ends []string
	if c.HasLow() && (f.Kind == schema.Date || f.IsClock()) {
		ends = append(ends, "after "+bound(f, c.Low, c.Digits))
	} else if c.HasLow() {
		ends = append(ends, "over "+bound(f, c.Low, c.Digits))
	}
	if c.HasHigh() {
		ends = append(ends, "up to "+bound(f, c.High, c.Digits))
	}
	return strings.Join(ends, ", ")
}

func (w Wording) categories(f *schema.Feature, c *model.Condition, isNeutral bool) string {
	const fewValues = 6
	other, hasOther := f.OtherCode()
	var inside, outside []string
	for code, category := range f.Categories {
		if hasOther && code == other {
			continue
		}
		name := Word(category)
		if name == schema.Other {
			name = "'" + name + "'"
		}
		if c.Holds(float64(code)) {
			inside = append(inside, name)
		} else {
			outside = append(outside, name)
		}
	}
	switch takesOther := hasOther && c.Holds(float64(other)); {
	case takesOther && isNeutral && (len(inside) == 0 || len(inside) > fewValues):
		return schema.Other
	case w.HidesPeople && f.NamesPeople():
		return "one of " + Plural(len(c.Codes), "value", "values")
	case takesOther && !isNeutral && outside == nil:
		return "not " + w.Null
	case takesOther && !isNeutral:
		return "anything but " + strings.Join(outside, ", ")
	}
	return strings.Join(inside, ", ")
}
