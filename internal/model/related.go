package model

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/related"
)

// Relate tells a new model how the features of its source were made.
func (m *Model) Relate(plan *related.Plan, warnings []string) {
	m.Related = plan
	if undated := m.undated(m.Summary().Needed); undated != nil {
		warnings = append(warnings, fmt.Sprintf(
			`Taken as they are today, which may be later than the rows: %s. If one gives the label away, exclude its column, as in {"related": {"orders": {"exclude": ["status"]}, "customers": true}}.`, suggest.List(undated)))
	}
	m.Report.Warnings = slices.Concat(warnings, m.Report.Warnings)
}

// undated lists the related features among some columns that are not as of a row's time.
func (h *Header) undated(columns []string) (names []string) {
	if h.Related == nil {
		return nil
	}
	for _, f := range h.Related.Features() {
		if f.IsUndated() && (h.Related.AsOf != nil || f.Parent != nil) && slices.Contains(columns, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

func (r *reader) related() (plan *related.Plan) {
	plan = new(related.Plan)
	r.require(json.Unmarshal(r.take(len(r.rest)), plan) == nil && plan.IsSound(), "its related tables are impossible")
	return plan
}
