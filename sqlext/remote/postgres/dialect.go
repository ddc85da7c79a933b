package postgres

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/export/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
)

func (*session) Literal(text string) string { return sqlgen.PostgresText(text) }
func (*session) Double(x float64) string    { return "'" + remote.Digits(x) + "'::float8" }
func (*session) AsInteger(x string) string  { return "(" + x + ")::int8" }

func (*session) AsText(c remote.Column) string {
	if c.Type == remote.Blob {
		return "encode(" + c.Value + ", 'hex')"
	}
	return "(" + c.Value + ")::text"
}

func (s *session) Matches(x, pattern string) string { return x + " ~ " + s.Literal(pattern) }

func (*session) Hash(seed int32, xs []string) string {
	return fmt.Sprintf("hash_array_extended(ARRAY[%s]::float8[], %d)", strings.Join(xs, ", "), seed)
}

func (*session) Distinct(x string) string { return "count(DISTINCT " + x + ")" }

func (*session) Quantiles(x string, n int) string {
	return "array_to_string(percentile_disc('{" + remote.Ranks(n) + "}'::float8[]) WITHIN GROUP (ORDER BY " + x + "), ',')"
}

func (*session) Integers(list []int, index string) string {
	return "('{" + remote.Join(list, strconv.Itoa) + "}'::int4[])[" + index + " + 1]"
}

func (*session) Doubles(list []float64, index string) string {
	return "('{" + remote.Join(list, remote.Digits) + "}'::float8[])[" + index + " + 1]"
}

func (*session) Fence(query string) string { return "(" + query + " OFFSET 0)" }

// Tally has a grouping set for each key, which takes half the time of unnesting them.
// A scan's time grows with the square of its sets, so many keys take several scans.
func (*session) Tally(relation string, keys []string, aggregates string) string {
	const mostSets = 200
	var scans []string
	for some := range slices.Chunk(keys, mostSets) {
		var names, named []string
		for i, key := range some {
			names, named = append(names, fmt.Sprint("k", i)), append(named, fmt.Sprintf("%s AS k%d", key, i))
		}
		scans = append(scans, fmt.Sprintf("(SELECT coalesce(%s) AS k, %s FROM (SELECT *, %s FROM %s AS r) AS r GROUP BY GROUPING SETS (%[1]s) OFFSET 0)",
			strings.Join(names, ", "), aggregates, strings.Join(named, ", "), relation))
	}
	return "(SELECT * FROM (" + strings.Join(scans, " UNION ALL ") + ") AS r WHERE k IS NOT NULL)"
}

// Bin is only a subquery, as nothing may be written. The server works out a bin where it is used.
func (s *session) Bin(ctx context.Context, where string, _ int, binnings []remote.Binning) (string, error) {
	// The planner cannot know how few the groups are, and would sort the rows for each.
	for _, setting := range []string{"SET LOCAL work_mem = '256MB'", "SET LOCAL enable_sort = off"} {
		if err := s.Query(ctx, setting, nil); err != nil {
			return "", err
		}
	}
	return "(SELECT " + remote.Join(binnings, func(b remote.Binning) string { return s.bin(b) + " AS " + b.Name }) + " FROM " + s.from + " WHERE " + where + ")", nil
}

func (s *session) bin(b remote.Binning) string {
	switch {
	case b.IsOrdered: // width_bucket wants where each bin starts
		starts := remote.Join(b.Tops, func(top float64) string { return remote.Digits(math.Nextafter(top, math.Inf(1))) })
		return fmt.Sprintf("coalesce(width_bucket(%s, '{%s}'::float8[]), %d)", b.X, starts, b.Null)
	case b.Texts != nil:
		object, _ := json.Marshal(b.Texts) // texts and numbers always marshal
		return fmt.Sprintf("coalesce((%s::jsonb -> %s)::int4, CASE WHEN %[2]s IS NULL THEN %[3]d ELSE %[3]d + 1 END)", s.Literal(string(object)), b.X, b.Null)
	}
	return b.X
}

// Route nests a CASE for each step. OFFSET 0 keeps the planner from copying it into each key.
func (s *session) Route(relation string, _ int, steps []remote.Step) string {
	var spell func(to remote.Target) string
	spell = func(to remote.Target) string {
		if to < 0 {
			return strconv.Itoa(to.Node())
		}
		step := steps[to]
		targets := slices.Compact(slices.Sorted(slices.Values(step.Next)))
		branches := make([]int, len(step.Next))
		for bin, next := range step.Next {
			branches[bin], _ = slices.BinarySearch(targets, next)
		}
		text := "CASE " + s.Integers(branches, fmt.Sprint("b", step.Feature))
		for branch, next := range targets {
			if next != remote.Drop {
				text += fmt.Sprintf(" WHEN %d THEN %s", branch, spell(next))
			}
		}
		return text + " END"
	}
	if len(steps) == 0 {
		return "(SELECT *, 0 AS node FROM " + relation + " AS r OFFSET 0)"
	}
	return "(SELECT * FROM (SELECT *, " + spell(0) + " AS node FROM " + relation + " AS r) AS r WHERE node IS NOT NULL OFFSET 0)"
}
