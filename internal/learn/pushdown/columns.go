package pushdown

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// typeColumns gives the table its columns and their bins, and says how the engine finds those.
func (s *survey) typeColumns(t *RemoteRows, leastRows func(*dataset.Facts) int) (binnings []remote.Binning, err error) {
	task := s.choices.Task
	if s.label.hasMany && !s.label.isCategorical {
		task = schema.Regression
	} else if err := s.checkListed(s.label); err != nil {
		return nil, err
	}
	for i, c := range s.features {
		f := &s.Features[i]
		f.Values, f.NumbersRows = c.values, s.numbersRows(c)
		f.NamesRows = !c.isListed && (c.number == "" || c.isCategorical) && !c.looksOrdered && ingest.NamesRows(c.distinct, s.rows, s.rows-c.known)
	}
	typed, places, err := s.Type(s.label.values, task)
	if err != nil {
		return nil, err
	}
	t.describe(typed, s)

	y := remote.Binning{Name: "y", X: s.label.number}
	if !t.IsRegression() {
		y = s.label.binning("y", typed.Label, &dataset.Bins{Count: len(t.Label.Categories)})
	} else if s.label.number == "" {
		return nil, fmt.Errorf("the label %s holds numbers as text; cast it in the source's query", suggest.Quote(s.label.Name))
	}
	binnings = append(binnings, y)
	if s.Weight >= 0 {
		binnings = append(binnings, remote.Binning{Name: "w", X: s.weight().Number})
	}
	for i, feature := range typed.Features {
		c := s.features[places[i]]
		if err := s.checkListed(c); err != nil {
			return nil, err
		}
		if feature.Kind == schema.Categorical {
			c.poolRare(feature, leastRows(t.Facts))
			t.Features[i] = feature.Feature
		}
		t.bins = append(t.bins, dataset.FromValues(feature, c.counts, s.bins))
		binnings = append(binnings, c.binning(fmt.Sprint("b", i), feature, &t.bins[i]))
	}
	return binnings, nil
}

// describe notes what the survey has found of the rows as a whole.
func (t *RemoteRows) describe(typed *ingest.Result, s *survey) {
	t.Facts = &dataset.Facts{Schema: typed.Schema(), Rows: s.rows, Weights: s.weights, LeastLabel: math.Inf(1), MostLabel: math.Inf(-1)}
	t.Skipped, t.Warnings = s.skipped, typed.Warnings
	labels := &typed.Label.Values
	for _, some := range labels.All() {
		t.LeastLabel, t.MostLabel = min(t.LeastLabel, slices.Min(some)), max(t.MostLabel, slices.Max(some))
	}
	t.origin = labels.At(labels.Len() / 2)
}

func (s *survey) numbersRows(c *column) bool {
	if !s.mayNumberRows(c) || c.distinct != s.rows || len(c.values) == 0 {
		return false
	}
	least, most := math.Inf(1), math.Inf(-1)
	for _, v := range c.values {
		n, isNumber := value.AsNumber(v)
		if !isNumber || n.Float() != math.Trunc(n.Float()) {
			return false
		}
		least, most = min(least, n.Float()), max(most, n.Float())
	}
	return ingest.NumbersRows(c.Name, c.IsKey, uint64(most-least), s.rows+s.skipped)
}

// checkListed refuses a column that is needed, and whose values are too many to spell.
func (s *survey) checkListed(c *column) error {
	switch name := suggest.Quote(c.Name); {
	case c.distinct <= s.mostListed(c), c.number != "" && !c.isCategorical:
		return nil
	case c.looksOrdered:
		return fmt.Errorf("%s holds many numbers or dates as text, which the engine cannot put in order; cast it in the source's query", name)
	default:
		return fmt.Errorf(`%s has %d categories, which is too many for the engine to count by; list it in "exclude", or group its values in the source's query`, name, c.distinct)
	}
}

// poolRare gives up the names of a typed column's rare categories.
func (c *column) poolRare(typed *dataset.Column, leastRows int) {
	counts := make([]int, len(typed.Categories))
	for i, rows := range c.counts {
		if code := typed.Values.At(i); !math.IsNaN(code) {
			counts[int(code)] += rows
		}
	}
	pooled, recoded := schema.Pooling{LeastRows: leastRows}.Pool(&typed.Feature, counts)
	if recoded != nil {
		typed.Feature, typed.Values = pooled, *typed.Values.Map(new(spill.Numbers), func(code float64) float64 { return schema.Recode(recoded, code) })
	}
}

func (c *column) binning(name string, typed *dataset.Column, bins *dataset.Bins) remote.Binning {
	if typed.Kind != schema.Categorical && c.number != "" {
		return remote.Binning{Name: name, X: c.number, IsOrdered: true, Tops: bins.Tops(), Null: bins.Count}
	}
	b := remote.Binning{Name: name, X: c.key, Texts: map[string]int{}, Null: bins.Count}
	for i, key := range c.keys {
		b.Texts[key] = bins.Of(typed.Values.At(i))
	}
	return b
}
