package sqlgen

import (
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// DNF is an OR of ANDs that is true for exactly the rows predicted as class.
func DNF(m *model.Model, class int) (string, error) {
	t, err := m.Single()
	if err != nil {
		return "", err
	}
	// A subtree that gives only the class is one term.
	mixed := make([]bool, len(t))
	for i := len(t) - 1; i >= 0; i-- {
		mixed[i] = mixed[i] || int(t[i].Class) != class
		if mixed[i] && i > 0 {
			mixed[t[i].Parent] = true
		}
	}
	if !mixed[0] {
		return "1", nil
	}
	var conjunctions []string
	size := 0
	for node, region := range t.Regions() {
		if int(t[node].Class) != class || node > 0 && !mixed[t[node].Parent] {
			continue
		}
		conditions := terms(exactSQLite{}, m, region)
		if mixed[node] {
			stops, can := noBranch(m, t, node, region)
			if !can {
				continue
			}
			conditions = append(conditions, stops)
		}
		conjunction := "(" + sqltext.Join(conditions, " AND ") + ")"
		size += len(conjunction)
		if size > maxSQL {
			return "", errTooLong
		}
		conjunctions = append(conjunctions, conjunction)
	}
	if conjunctions == nil {
		return "0", nil
	}
	return sqltext.Join(conjunctions, "\nOR "), nil
}

// noBranch is the condition on which a row in a node's region stops there, if any can.
func noBranch(m *model.Model, t model.Tree, node int, region model.Region) (sql string, can bool) {
	f := &m.Features[t[node].Feature]
	var covered model.Condition
	var branches []string
	hasGap := false
	for child := range t.Children(node) {
		when := &t[child].When
		covered.Null, covered.Codes = covered.Null || when.Null, append(covered.Codes, when.Codes...)
		if when.HasNumbers() && covered.HasNumbers() {
			hasGap, covered.High = hasGap || when.Low != covered.High, when.High
		} else if when.HasNumbers() {
			covered.Low, covered.High = when.Low, when.High
		}
	}
	slices.Sort(covered.Codes)

	arriving := region.On(int(t[node].Feature))
	nullStops := !covered.Null && (arriving == nil || arriving.Null)
	switch {
	case f.Kind != schema.Categorical && !hasGap && math.IsInf(covered.Low, -1) && math.IsInf(covered.High, 1):
		return condition(exactSQLite{}, f, &model.Condition{Null: true}), nullStops
	case f.Kind != schema.Categorical:
		for child := range t.Children(node) {
			branches = append(branches, condition(exactSQLite{}, f, &t[child].When))
		}
	case arriving != nil && !nullStops && len(arriving.And(covered).Codes) == len(arriving.Codes):
		return "", false
	default:
		branches = append(branches, condition(exactSQLite{}, f, &covered))
	}
	return "(" + sqltext.Join(branches, " OR ") + ") IS NOT 1", true
}
