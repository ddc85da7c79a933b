package pushdown

import (
	"fmt"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/grow/binned"
	"github.com/sqlite-dtree/sqlite-dtree/internal/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// typeColumns gives the table its columns and their bins, and says how the engine finds those.
func (s *survey) typeColumns(t *Table) (binnings []remote.Binning, err error) {
	task := s.choices.Task
	if s.label.hasMany && !s.label.isCategorical {
		task = data.Regression
	} else if err := s.checkListed(s.label); err != nil {
		return nil, err
	}
	for i, c := range s.features {
		f := &s.Features[i]
		f.Values, f.NumbersRows = c.values, s.numbersRows(c)
		f.NamesRows = !c.isListed && (c.number == "" || c.isCategorical) && !c.looksOrdered && data.NamesRows(c.distinct, s.rows, s.rows-c.known)
	}
	var places []int
	if t.Table, places, err = s.Table(s.label.values, task, s.rows, s.skipped); err != nil {
		return nil, err
	}

	y := remote.Binning{Name: "y", X: s.label.number}
	if t.Classes != nil {
		y = s.label.binning("y", t.Label, &binned.Bins{Count: len(t.Label.Categories)})
	} else if s.label.number == "" {
		return nil, Uncountable(fmt.Sprintf("the label %s holds numbers as text; cast it in the source's query", suggest.Quote(s.label.Name)))
	}
	if binnings = append(binnings, y); s.Weight >= 0 {
		binnings = append(binnings, remote.Binning{Name: "w", X: s.weight().Number})
	}
	for i, feature := range t.Features {
		c := s.features[places[i]]
		if err := s.checkListed(c); err != nil {
			return nil, err
		}
		t.Bins = append(t.Bins, binned.FromValues(feature, c.counts, s.bins))
		binnings = append(binnings, c.binning(fmt.Sprint("b", i), feature, &t.Bins[i]))
	}
	return binnings, nil
}

func (s *survey) numbersRows(c *column) bool {
	if !s.mayNumberRows(c) || c.distinct != s.rows || len(c.values) == 0 {
		return false
	}
	least, most := math.Inf(1), math.Inf(-1)
	for _, v := range c.values {
		n, isNumber := data.AsNumber(v)
		if !isNumber || n.Float() != math.Trunc(n.Float()) {
			return false
		}
		least, most = min(least, n.Float()), max(most, n.Float())
	}
	return data.NumbersRows(c.Name, c.IsKey, uint64(most-least), s.rows+s.skipped)
}

// checkListed refuses a column that is needed, and whose values are too many to spell.
func (s *survey) checkListed(c *column) error {
	switch name := suggest.Quote(c.Name); {
	case c.distinct <= s.mostListed(c), c.number != "" && !c.isCategorical:
		return nil
	case c.looksOrdered:
		return Uncountable(fmt.Sprintf("%s holds many numbers or dates as text, which the engine cannot put in order; cast it in the source's query", name))
	default:
		return Uncountable(fmt.Sprintf(`%s has %d categories, which is too many for the engine to count by; list it in "exclude", or group its values in the source's query`, name, c.distinct))
	}
}

func (c *column) binning(name string, typed *data.Column, bins *binned.Bins) remote.Binning {
	if typed.Kind != data.Categorical && c.number != "" {
		return remote.Binning{Name: name, X: c.number, IsOrdered: true, Tops: bins.Tops(), Null: bins.Count}
	}
	b := remote.Binning{Name: name, X: c.key, Texts: map[string]int{}, Null: bins.Count}
	for i, key := range c.keys {
		b.Texts[key] = bins.Of(typed.Values.At(i))
	}
	return b
}
