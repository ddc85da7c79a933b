package spark

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
)

// A large CASE passes the limits of Spark's code generator, and is then many
// times slower. So routing looks numbers up in arrays, with a subquery for each
// level. An array is written as JSON, which is quick to parse.

func (*session) Literal(text string) string { return sqlgen.SparkText(text) }
func (*session) Double(x float64) string    { return "CAST('" + remote.Digits(x) + "' AS DOUBLE)" }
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

// levelsAlike is how many depths share one shape of query. Spark compiles each shape
// anew, and runs it slowly until the JVM has compiled it too.
const levelsAlike = 8

// Route lays each level's steps end to end in an array: a feature, and where each
// bin leads. A row's state is its step's place there, or a Target that is no step.
func (s *session) Route(relation string, features int, steps []remote.Step) string {
	if len(steps) == 0 {
		return "(SELECT *, 0 AS node FROM " + relation + " AS r)"
	}
	bins := remote.Join(ints.UpTo(features), func(feature int) string { return fmt.Sprint("b", feature) })
	query, depth := "SELECT *, array("+bins+") AS bins, 0 AS s0 FROM "+relation+" AS r", 0
	for level := []remote.Target{0}; len(level) > 0 || depth%levelsAlike != 0; depth++ {
		var table []int
		var below []remote.Target
		places, size := map[remote.Target]int{}, 0
		for _, at := range level {
			table = append(table, steps[at].Feature)
			for _, next := range steps[at].Next {
				if _, isPlaced := places[next]; next > 0 && !isPlaced {
					places[next], size, below = size, size+1+len(steps[next].Next), append(below, next)
				}
				table = append(table, int(next))
				if next > 0 {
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
