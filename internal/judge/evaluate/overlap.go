package evaluate

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/judge/metrics"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/profile"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An Overlap finds out whether the rows that a model is judged on are those that it was trained on.
type Overlap struct {
	header  *model.Header
	matcher *profile.Matcher // nil if the model has no profile, or the source lacks one of its columns
}

// start gives the source's columns that it needs.
func (o *Overlap) start(h *model.Header, source stream.Source) (columns []int) {
	if o == nil {
		return nil
	}
	o.header = h
	names := stream.NamesOf(source)
	for _, name := range h.ColumnNames() {
		columns = append(columns, names.Index(name))
	}
	if h.Profile == nil || slices.Contains(columns, -1) {
		return nil
	}
	o.matcher = h.Profile.NewMatcher(h.Columns())
	return columns
}

func (o *Overlap) add(rows *schema.Labelled, actual float64) {
	switch {
	case o == nil || o.matcher == nil:
	case o.header.IsRegression():
		o.matcher.Add(value.Float(actual), rows.Extra())
	default:
		o.matcher.Add(rows.Classes[int(actual)], rows.Extra())
	}
}

// IsGuess reports whether AreSame can only go by the number of rows and their score.
func (o *Overlap) IsGuess() bool { return o.matcher == nil }

// AreSame reports whether the evaluated rows are exactly the training rows.
func (o *Overlap) AreSame(e *metrics.Evaluation) bool {
	const rounding = 1e-9
	trained := &o.header.Report
	if o.IsGuess() {
		return !o.header.IsImported() && int64(e.Rows) == trained.Rows && math.Abs(e.Score()-trained.TrainingScore) <= rounding
	}
	return int64(e.Rows) == trained.Rows && o.matcher.AreSame()
}

// Shared is about the share of the rows that the model was trained on, if that is enough to flatter it; else 0.
func (o *Overlap) Shared() float64 {
	const many = 0.05
	if o.IsGuess() || o.matcher.Shared() < many {
		return 0
	}
	return o.matcher.Shared()
}

// HowMany says Shared in words, which are as rough as it is.
func (o *Overlap) HowMany() string {
	if shared := o.Shared(); shared < 0.85 {
		return fmt.Sprintf("about %.0f%%", 100*value.Round(shared, 1))
	}
	return "most or all"
}

// Warning says if the figures may flatter.
func (o *Overlap) Warning(e *metrics.Evaluation) []string {
	const advice = "Judge it on other rows, or use tree_cv."
	switch {
	case o.AreSame(e) && o.IsGuess():
		return []string{"By their number and score these seem to be the training rows, so the figures may flatter the model. " + advice}
	case o.AreSame(e):
		return []string{"These are the training rows, so the figures flatter the model. " + advice}
	case o.Shared() > 0:
		return []string{fmt.Sprintf("It seems that %s of these rows are training rows, so the figures may flatter the model. %s", o.HowMany(), advice)}
	}
	return nil
}
