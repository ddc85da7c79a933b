package pushdown

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A survey finds what typing and binning need to know of a source.
type survey struct {
	*ingest.Outline
	source  *remote.Source
	choices ingest.Choices
	bins    int

	label      *column
	features   []*column
	unlabelled []string // the label's spellings of NULL, as its key has them

	rows, skipped int
	weights       dataset.Weights
}

// A column is one that is surveyed.
type column struct {
	remote.Column
	key    string // SQL for its value as text
	number string // SQL for its Number, without the values that mean NULL; or ""

	isListed, isCategorical bool
	hasMany                 bool // so its values are only quantiles

	keys   []string // of the values, if it does not have many
	values []value.Value
	counts []int

	distinct, known int  // once it has been listed
	looksOrdered    bool // it is text, and one of its values is a number or a date
}

// mostCategories keeps the queries that spell every category within bounds.
const mostCategories = 20_000

// mostFeatures leaves room for the counting's own columns among the 1,664 that PostgreSQL allows.
const mostFeatures = 1_400

func newSurvey(source *remote.Source, choices ingest.Choices, bins int) (s *survey, err error) {
	s = &survey{source: source, choices: choices, bins: bins}
	if s.Outline, err = ingest.NewOutline(source, choices); err != nil {
		return nil, err
	}
	if len(s.Features) > mostFeatures {
		return nil, fmt.Errorf(`an engine can count %d features, and there are %d; choose some with "features"`, mostFeatures, len(s.Features))
	}
	s.label = s.newColumn(s.Label)
	s.label.isListed, s.label.isCategorical = true, choices.Task == schema.Classification
	for _, f := range s.Features {
		c := s.newColumn(f.Column)
		c.isListed, c.isCategorical = f.IsListed, f.IsCategorical
		s.features = append(s.features, c)
	}
	if s.Weight >= 0 && s.weight().Type != remote.Integer && s.weight().Type != remote.Float {
		return nil, fmt.Errorf("the engine can only weigh rows by a number, and %s is none; cast it in the source's query", suggest.Quote(s.weight().Name))
	}
	return s, nil
}

func (s *survey) weight() remote.Column { return s.source.Session.Columns()[s.Weight] }

func (s *survey) newColumn(index int) *column {
	c := &column{Column: s.source.Session.Columns()[index]}
	c.key, c.number = s.source.AsText(c.Column), c.Number
	for _, text := range s.choices.Missing {
		if n, isNumber := value.ParseNumber([]byte(text)); isNumber && (c.Type == remote.Integer || c.Type == remote.Float) {
			c.number = "nullif(" + c.number + ", " + s.source.Double(n.Float()) + ")"
		} else if value.IsDate(value.Text(text)) && (c.Type == remote.Date || c.Type == remote.Timestamp) {
			c.number = "CASE WHEN " + c.key + " <> " + s.source.Literal(text) + " THEN " + c.number + " END"
		}
	}
	return c
}

// isLabelled is the condition of the rows that have a label.
func (s *survey) isLabelled() string {
	condition := cmp.Or(s.label.number, s.label.Value) + " IS NOT NULL"
	if s.unlabelled != nil {
		condition += " AND " + s.label.key + " NOT IN (" + remote.Join(s.unlabelled, s.source.Literal) + ")"
	}
	return condition
}

// where is the condition of the rows to learn from.
func (s *survey) where() string {
	if s.Weight < 0 {
		return s.isLabelled()
	}
	return s.isLabelled() + " AND " + s.weight().Number + " > 0"
}

func (s *survey) run(ctx context.Context) error {
	if s.label.Type == remote.Text && s.unlabelled == nil {
		s.unlabelled = slices.Clone(s.choices.Missing)
	}
	if err := s.countRows(ctx); err != nil {
		return err
	}
	if err := s.sumPowersOfWeights(ctx); err != nil {
		return err
	}
	columns := append([]*column{s.label}, s.features...)
	if err := s.findQuantiles(ctx, columns, true); err != nil {
		return err
	}
	var few []*column
	for _, c := range columns {
		if !c.hasMany || c.isCategorical || s.mayNumberRows(c) {
			few = append(few, c)
		}
	}
	if err := s.listValues(ctx, few); err != nil {
		return err
	}
	// The sample missed most values of these.
	few = slices.DeleteFunc(few, func(c *column) bool { return c.distinct <= s.mostListed(c) || c.hasMany || c.isCategorical })
	if err := s.findQuantiles(ctx, few, false); err != nil {
		return err
	}
	// Only all its values show whether a blank label is a class or NULL.
	known := len(s.unlabelled)
	for i, isLabel := range s.IsLabel(s.label.values) {
		if !isLabel && !s.label.hasMany {
			s.unlabelled = append(s.unlabelled, s.label.keys[i])
		}
	}
	if len(s.unlabelled) > known {
		return s.run(ctx)
	}
	return nil
}

func (s *survey) mayNumberRows(c *column) bool {
	return !c.isListed && c.Type != remote.Date && c.Type != remote.Timestamp && ingest.MayNumberRows(c.Name, c.IsKey)
}

func (s *survey) countRows(ctx context.Context) error {
	kept := func(x string) string { return "CASE WHEN " + s.where() + " THEN " + x + " END" }
	results := []string{"count(*)", "count(" + kept("1") + ")"}
	if s.Weight >= 0 {
		w := s.weight().Number
		isBad := fmt.Sprintf("%s AND (%s IS NULL OR %[2]s < 0 OR %[2]s > %s)", s.isLabelled(), w, s.source.Double(math.MaxFloat64))
		results = append(results, "count(CASE WHEN "+isBad+" THEN 1 END)", "sum("+kept(w)+")", "min("+kept(w)+")", "count("+kept("CASE WHEN "+w+" <> round("+w+") THEN 1 END")+")")
	}
	return s.source.Query(ctx, "SELECT "+strings.Join(results, ", ")+" FROM "+s.source.From(), func(row []value.Value) error {
		s.rows, s.skipped = int(row[1].Int()), int(row[0].Int()-row[1].Int())
		s.weights = dataset.Weights{Total: float64(s.rows), Lightest: 1, AreWhole: true}
		if s.Weight >= 0 {
			if bad := row[2].Int(); bad > 0 {
				return fmt.Errorf("column %s: a weight must be a finite number that is not negative, and %d are not", suggest.Quote(s.weight().Name), bad)
			}
			s.weights = dataset.Weights{Total: row[3].Float(), Lightest: row[4].Float(), AreWhole: row[5].Int() == 0}
		}
		if s.rows >= ingest.MaxRows {
			return fmt.Errorf("the source has more than %d rows; train on a sample", ingest.MaxRows-1)
		}
		return cmp.Or(ingest.CheckRows(s.rows, s.skipped), schema.CheckTotalWeight(s.weights.Total))
	})
}

// sumPowersOfWeights finds how uneven the weights are. It keeps each share from underflow, which engines refuse.
func (s *survey) sumPowersOfWeights(ctx context.Context) error {
	if s.weights.CountRows() {
		return nil
	}
	total := s.weights.Total
	share := fmt.Sprintf("(greatest(%s, %s) / %s)", s.weight().Number, s.source.Double(total*1e-50), s.source.Double(total))
	query := fmt.Sprintf("SELECT sum(%[1]s * %[1]s), sum(%[1]s * %[1]s * %[1]s) FROM %s WHERE %s", share, s.source.From(), s.where())
	return s.source.Query(ctx, query, func(row []value.Value) error {
		s.weights.Squares, s.weights.Cubes = row[0].Float(), row[1].Float()
		return nil
	})
}
