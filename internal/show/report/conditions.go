package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A wording says conditions briefly. It numbers the lists of categories that are too long for that, to be shown once in full.
type wording struct {
	Lists []longList

	numbers map[string]int
	bytes   int
	people  map[*schema.Feature]bool
}

type longList struct {
	Number         int
	Column, Values string
}

const (
	mostValues, mostLetters = 8, 60 // of a list in a condition
	mostListBytes           = 300_000
)

// condition says what a branch or a rule asks of a feature.
func (w *wording) condition(f *schema.Feature, c *model.Condition) string {
	if statement := show.Statement(f, c); statement != "" && c.Null {
		return statement + " or is blank"
	} else if statement != "" {
		return statement
	}
	if w.namesPeople(f) && len(c.Codes) > 0 {
		return show.Subject(f) + " is one of " + show.Plural(len(c.Codes), "value", "values") + strings.Replace(show.OrNull(c), "NULL", "blank", 1)
	}
	relation, values := show.Outcome(f, c, len(c.Codes))
	switch {
	case relation == "is" && c.HasNumbers():
		values = []string{"not blank"}
	case relation == "is":
		values = []string{"blank"}
	case relation == "=" || relation == "in":
		relation = "is"
	}
	for i := range c.Codes {
		if strings.Contains(values[i], " ") || values[i] == "blank" { // which could be read as part of the sentence
			values[i] = quoted(strings.Trim(values[i], "'"))
		}
	}
	values = w.shorten(f, values)
	if show.OrNull(c) != "" {
		values = append(values, "blank")
	}
	return show.Subject(f) + " " + relation + " " + list(values, "or")
}

// namesPeople remembers its answers, as a tree asks for each branch.
func (w *wording) namesPeople(f *schema.Feature) bool {
	names, isKnown := w.people[f]
	if !isKnown {
		names = f.NamesPeople()
		w.people[f] = names
	}
	return names
}

func (w *wording) shorten(f *schema.Feature, values []string) []string {
	shown := 1
	for letters := len(values[0]); shown < min(len(values), mostValues) && letters+len(values[shown]) <= mostLetters; shown++ {
		letters += len(values[shown])
	}
	if shown >= len(values)-1 {
		return values
	}
	full := longList{len(w.Lists) + 1, show.Subject(f), strings.Join(values, ", ")}
	key := full.Column + full.Values
	if w.numbers[key] == 0 && w.bytes < mostListBytes {
		w.Lists, w.numbers[key], w.bytes = append(w.Lists, full), full.Number, w.bytes+len(key)
	}
	more := fmt.Sprintf("%d more", len(values)-shown)
	if number := w.numbers[key]; number > 0 {
		more += fmt.Sprintf(" (list %d)", number)
	}
	return append(values[:shown], more)
}

// rule says all that a path asks. The words that a text must lack are one part.
func (w *wording) rule(m *model.Model, region model.Region) string {
	var parts []string
	lacking := map[string]int{} // the part of each column
	for _, bound := range region {
		f := &m.Features[bound.Feature]
		text, subject := w.condition(f, &bound.Condition), show.Subject(f)+" does not contain"
		word, isLacking := strings.CutPrefix(text, subject)
		isLacking = isLacking && f.NegatedName != "" && !bound.Null
		if i, isListed := lacking[subject]; isLacking && isListed {
			parts[i] += " or" + word
			continue
		} else if isLacking {
			lacking[subject] = len(parts)
		}
		parts = append(parts, text)
	}
	return cmp.Or(strings.Join(parts, "; "), "All rows")
}
