package spark

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlgen"
)

// A large CASE passes the limits of Spark's code generator, and is then many
// times slower. So both binning and routing look numbers up in arrays, with a
// subquery for each step. An array is written as JSON, which is quick to parse.

const cachedBins = "sqlite_dtree_bins"

func (*session) Literal(text string) string { return sqlgen.SparkText(text) }
func (*session) Double(x float64) string    { return "CAST('" + remote.Digits(x) + "' AS DOUBLE)" }
func (*session) AsDouble(x string) string   { return "CAST(" + x + " AS DOUBLE)" }
func (*session) AsInteger(x string) string  { return "CAST(" + x + " AS BIGINT)" }

func (*session) AsText(c remote.Column) string {
	if c.Type == remote.Blob {
		return "hex(" + c.Value + ")"
	}
	return "CAST(" + c.Value + " AS STRING)"
}

func (s *session) Matches(x, pattern string) string { return x + " RLIKE " + s.Literal(pattern) }

func (*session) Hash(seed int32, xs []string) string {
	return fmt.Sprintf("xxhash64(%d, %s)", seed, strings.Join(xs, ", "))
}

// Distinct errs on the low side, so that a column with few values is never taken for one with many.
func (s *session) Distinct(x string) string {
	return s.AsInteger("0.8 * approx_count_distinct(" + x + ")")
}

func (s *session) Quantiles(x string, n int) string {
	return fmt.Sprintf("array_join(percentile_approx(%s, %s, %d), ',')", x, s.array("DOUBLE", remote.Ranks(n)), 4*n)
}

func (s *session) array(itemType, items string) string {
	return "from_json(" + s.Literal("["+items+"]") + ", 'ARRAY<" + itemType + ">')"
}

func (s *session) Integers(list []int, index string) string {
	return s.array("INT", remote.Join(list, strconv.Itoa)) + "[" + index + "]"
}

func (s *session) Doubles(list []float64, index string) string {
	return s.array("DOUBLE", remote.Join(list, remote.Digits)) + "[" + index + "]"
}

func (*session) Fence(query string) string { return "(" + query + ")" }

func (*session) Tally(relation string, keys []string, aggregates string) string {
	return fmt.Sprintf("(SELECT k, %s FROM %s AS r LATERAL VIEW explode(array(%s)) AS k WHERE k IS NOT NULL GROUP BY k)", aggregates, relation, strings.Join(keys, ", "))
}

// A search finds how many of some ascending items lie below a value.
type search struct {
	name, items string // items is an array
	count       int
	bin         string // from the columns x and p with the name appended: the value, and that count
}

func (s *session) newSearch(b remote.Binning) search {
	x, p := "x"+b.Name, "p"+b.Name
	if b.IsOrdered {
		return search{b.Name, s.array("DOUBLE", remote.Join(b.Tops, remote.Digits)), len(b.Tops), fmt.Sprintf("IF(%s IS NULL, %d, %s)", x, b.Null, p)}
	} else if b.Texts == nil {
		return search{name: b.Name, bin: x}
	}
	texts := slices.Sorted(maps.Keys(b.Texts))
	items := s.array("STRING", remote.Join(texts, func(text string) string {
		quoted, _ := json.Marshal(text) // a string always marshals
		return string(quoted)
	}))
	bins := s.array("INT", remote.Join(texts, func(text string) string { return strconv.Itoa(b.Texts[text]) }))
	return search{b.Name, items, len(texts), fmt.Sprintf("CASE WHEN %s IS NULL THEN %d WHEN %[1]s = get(%[3]s, %[4]s) THEN %[5]s[%[4]s] ELSE %[2]d + 1 END", x, b.Null, items, p, bins)}
}

// Bin finds the bins by binary search, and caches them on the cluster.
func (s *session) Bin(ctx context.Context, where string, binnings []remote.Binning) (string, error) {
	var searches []search
	most := 0
	for _, b := range binnings {
		searches = append(searches, s.newSearch(b))
		most = max(most, searches[len(searches)-1].count)
	}
	query := "SELECT " + remote.Join(binnings, func(b remote.Binning) string { return fmt.Sprintf("%s AS x%s, 0 AS p%[2]s", b.X, b.Name) }) + " FROM " + s.from + " WHERE " + where
	for stride := 1 << bits.Len(uint(most)) / 2; stride > 0; stride /= 2 {
		query = "SELECT " + remote.Join(searches, func(h search) string {
			if stride > h.count {
				return fmt.Sprintf("x%s, p%[1]s", h.name)
			}
			return fmt.Sprintf("x%s, p%[1]s + IF(x%[1]s > get(%[2]s, p%[1]s + %[3]d), %[3]d + 1, 0) AS p%[1]s", h.name, h.items, stride-1)
		}) + " FROM (" + query + ")"
	}
	query = "SELECT " + remote.Join(searches, func(h search) string { return h.bin + " AS " + h.name }) + " FROM (" + query + ")"
	s.turns.Take(ctx, func(context.Context, func()) error { s.isCached = true; return nil })
	return cachedBins, s.Query(ctx, "CACHE LAZY TABLE "+cachedBins+" AS "+query, func([]data.Value) error { return nil })
}

// Route lays each level's steps end to end in an array: a feature, and where each
// bin leads. A row's state is its step's place there, or a Target that is no step.
func (s *session) Route(relation string, features int, steps []remote.Step) string {
	if len(steps) == 0 {
		return "(SELECT *, 0 AS node FROM " + relation + " AS r)"
	}
	bins := remote.Join(data.UpTo(features), func(feature int) string { return fmt.Sprint("b", feature) })
	query, depth := "SELECT *, array("+bins+") AS bins, 0 AS s0 FROM "+relation+" AS r", 0
	for level := []remote.Target{0}; len(level) > 0; depth++ {
		var table []int
		var below []remote.Target
		places, size := map[remote.Target]int{}, 0
		for _, at := range level {
			table = append(table, steps[at].Feature)
			for _, next := range steps[at].Next {
				if _, isPlaced := places[next]; next > 0 && !isPlaced {
					places[next], size, below = size, size+1+len(steps[next].Next), append(below, next)
				}
				if table = append(table, int(next)); next > 0 {
					table[len(table)-1] = places[next]
				}
			}
		}
		query = fmt.Sprintf("SELECT *, IF(s%d < 0, s%[1]d, %[2]s[s%[1]d + 1 + bins[%[2]s[s%[1]d]]]) AS s%[3]d FROM (%[4]s)", depth, s.array("INT", remote.Join(table, strconv.Itoa)), depth+1, query)
		level = below
	}
	// A WHERE would be pushed down through the subqueries, and triple in size at each.
	return fmt.Sprintf("(SELECT * FROM (%s) LATERAL VIEW explode(IF(s%d = %d, NULL, array(-2 - s%[2]d))) AS node)", query, depth, remote.Drop)
}
