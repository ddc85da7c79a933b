package remote

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
)

// A Dialect spells the few things that engines spell differently, or are quick at
// in different ways. A relation is an item for FROM without an alias.
type Dialect interface {
	// Literal spells a text.
	Literal(text string) string
	// Double spells a number so that it is read back exactly.
	Double(x float64) string
	// AsInteger and AsText cast. Bytes become hexadecimal digits.
	AsInteger(x string) string
	AsText(c Column) string
	// Matches tests a text against a regular expression.
	Matches(x, pattern string) string
	// Hash is a 64-bit hash of some doubles, or on an engine that limits its results, of any values.
	Hash(seed int32, xs []string) string
	// Distinct is an aggregate: about how many different values there are.
	Distinct(x string) string
	// Quantiles is an aggregate: the values at n evenly spaced ranks, between commas.
	Quantiles(x string, n int) string
	// Integers and Doubles are the item of a list at an index from 0.
	Integers(list []int, index string) string
	Doubles(list []float64, index string) string

	// Fence is a query as a relation, whose columns are worked out once however often they are used.
	Fence(query string) string
	// Tally is a relation with the column k and some aggregates. A row counts once
	// for each of the keys that is not NULL. The keys are of one type, and never equal.
	Tally(relation string, keys []string, aggregates string) string
	// Bin is a relation of the source's rows that meet a condition, with the
	// columns that binnings name. It is read many times.
	Bin(ctx context.Context, where string, rows int, binnings []Binning) (string, error)
	// Route is a relation that has the columns b0, b1, … with the column node added, of
	// the rows that some steps take to one.
	Route(relation string, features int, steps []Step) string
}

// A Binning makes a column. With Tops it is the first bin whose top the double
// X does not exceed. With Texts it is the bin of the text X. Otherwise it is X.
type Binning struct {
	Name, X   string
	IsOrdered bool
	Tops      []float64
	Texts     map[string]int
	// Null is the bin of NULL. A text that is not listed has the next.
	Null int
}

// A Step sends a row on by one feature's bin. The first step is where rows start.
type Step struct {
	Feature int
	Next    []Target // by bin
}

// A Target is a later step's index, if it is above 0.
type Target int

// Drop is the Target of rows that are not wanted.
const Drop Target = -1

// ToNode is the Target that ends at a node, from 0.
func ToNode(node int) Target { return Target(-2 - node) }

// Node is the node of a Target that is no step, and −1 for Drop.
func (t Target) Node() int { return int(-2 - t) }

// Join spells the items of a list, between commas.
func Join[T any](list []T, spell func(T) string) string {
	var out strings.Builder
	for i, item := range list {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(spell(item))
	}
	return out.String()
}

// Digits spells a double in the fewest digits that are exact.
func Digits(x float64) string {
	if math.IsInf(x, 0) {
		return strings.TrimPrefix(fmt.Sprint(x), "+") + "inity"
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// Ranks spells the middles of n equal parts of 1, between commas.
func Ranks(n int) string {
	return Join(ints.UpTo(n), func(i int) string { return strconv.FormatFloat((float64(i)+0.5)/float64(n), 'f', 7, 64) })
}
