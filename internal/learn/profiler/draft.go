// Package profiler makes the profile of a model's training rows.
package profiler

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/bucket"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/derive"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/private"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/profile"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

const (
	// Deciles come from that many different rows, and the fingerprint keeps fewer.
	sampledRows, keptRows = 4096, 512
	mostCodes             = 20
)

// A Draft profiles every column, as the rows are gone by the time that the model says which it tests.
type Draft struct {
	profile.Profile
	columns []draftColumn
}

type draftColumn struct {
	profile.Column       // of its numbers, or of a category's lengths
	counts         []int // of each category
	values         []value.Value
}

// NewDraft reads the rows twice. Its result does not depend on their order.
func NewDraft(ctx context.Context, rows *dataset.Columns) (*Draft, error) {
	d := &Draft{columns: make([]draftColumn, len(rows.Features))}
	sample, err := d.fingerprint(ctx, rows)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(sample, func(a, b pick) int { return a.row - b.row })
	return d, work.Each(ctx, min(rows.Space.Threads, 1+rows.Len()/500), len(d.columns), func(_, i int) error {
		if column := rows.Features[i]; column.Kind == schema.Categorical {
			c := &d.columns[i]
			c.counts, c.values, c.Nulls = column.Counts(), column.Categories, column.Nulls()
		} else {
			d.columns[i].profileNumbers(&column.Values, valuesAt(sample, &column.Values))
		}
		return nil
	})
}

// cutAtDeciles gives a value that fills several tenths a bin of its own, so that a move away from it shows on both
// sides. If that leaves few bins, as in a column that is mostly 0, the other values are cut into quarters.
func (c *draftColumn) cutAtDeciles(values []weighted) {
	c.Tops = nil
	if len(values) > 0 {
		c.Median = cutPoints(values, 2)[0]
		c.cutInto(10, values)
	}
	const fewTops = 4
	if len(c.Tops) <= fewTops {
		others := slices.DeleteFunc(slices.Clone(values), func(v weighted) bool { return v.x == c.Median })
		if len(others) > 0 {
			c.cutInto(4, others)
		}
	}
	c.Counts = make([]int, len(c.Tops)+1)
}

func (c *draftColumn) cutInto(parts int, values []weighted) {
	for _, x := range cutPoints(values, parts) {
		if slices.Contains(c.Tops, x) {
			if below, _ := slices.BinarySearchFunc(values, x, func(v weighted, x float64) int { return cmp.Compare(v.x, x) }); below > 0 {
				x = values[below-1].x
			}
		}
		c.Tops = append(c.Tops, x)
	}
	slices.Sort(c.Tops)
	c.Tops = slices.Compact(c.Tops)
}

// profileNumbers takes the deciles from the sample, unless the counts show that it has misled.
// It is a sample of different rows, so it does where one row repeats very often.
func (c *draftColumn) profileNumbers(cells *spill.Numbers, sample []weighted) {
	c.cutAtDeciles(sample)
	c.countNumbers(cells)
	if c.agreesWith(sample, cells.Len()-c.Nulls) {
		return
	}
	const quantiles = 20
	fromAllRows := []weighted{{c.Low, 0}}
	for _, x := range quantilesOf(cells, sample, quantiles) {
		fromAllRows = append(fromAllRows, weighted{x, 1})
	}
	c.cutAtDeciles(fromAllRows)
	c.countNumbers(cells)
}

func (c *draftColumn) agreesWith(sample []weighted, rows int) bool {
	const tolerance = 0.1
	sampled, total := make([]float64, len(c.Counts)), 0.0
	for _, v := range sample {
		sampled[c.Bin(v.x)] += v.weight
		total += v.weight
	}
	for bin, count := range c.Counts {
		if rows > 0 && !(math.Abs(sampled[bin]/total-float64(count)/float64(rows)) <= tolerance) {
			return false
		}
	}
	return true
}

func (c *draftColumn) countNumbers(cells *spill.Numbers) {
	low, high, nulls := math.Inf(1), math.Inf(-1), 0
	inBins(cells, bucket.NewFinder(c.Tops), func(numbers []float64, bins []uint16) {
		for i, x := range numbers {
			if x != x {
				nulls++
				continue
			} else if x < low || x > high {
				low, high = min(low, x), max(high, x)
			}
			c.Counts[bins[i]]++
		}
	})
	if c.Nulls = nulls; low <= high {
		c.Low, c.High, c.Novel = low, high, 2 // the least and the greatest
	}
}

// Keep is the profile of the columns that a model tests, given its features.
func (d *Draft) Keep(features []schema.Feature, tested []int) *profile.Profile {
	p := d.Profile
	for _, i := range tested {
		c, f := d.columns[i], &features[i]
		if profile.IsOfLengths(f) {
			c.byLength()
		} else if f.Kind == schema.Categorical {
			c.byCategory(f)
		}
		for feature := range features {
			if lookup, ok := derive.FormOf(&features[feature]).(derive.Lookup); ok && schema.ColumnOf(features, feature) == i {
				c.Novel = max(c.Novel, lookup.RareRows)
			}
		}
		c.Feature = i
		p.Columns = append(p.Columns, c.Column)
	}
	return &p
}

func (c *draftColumn) byLength() {
	rows := map[float64]int{}
	for code, text := range c.values {
		rows[profile.Length(text)] += c.counts[code]
	}
	var lengths []weighted
	for _, length := range slices.Sorted(maps.Keys(rows)) {
		lengths = append(lengths, weighted{length, float64(rows[length])})
	}
	c.cutAtDeciles(lengths)
	for length, count := range rows {
		c.Counts[c.Bin(length)] += count
	}
}

// byCategory allows for a model that has kept only the commoner categories.
func (c *draftColumn) byCategory(f *schema.Feature) {
	commonest := ints.UpTo(len(c.counts))
	slices.SortStableFunc(commonest, func(a, b int) int { return c.counts[b] - c.counts[a] })
	rest, fewest := 0, 1 // the rows of a category that would not be known with one less
	if f.Traits.Has(schema.HasOther) && len(c.values) > private.ManyValues {
		fewest = private.LeastRows
	}
	for _, i := range commonest {
		code := float64(i)
		if f.Traits.Has(schema.HasOther) {
			code, _ = f.Encode(c.values[i]) // a category is never an error
		}
		if f.IsUnknown(code) {
			code = schema.Unseen
		}
		if code < 0 || c.counts[i] <= fewest {
			c.Novel += c.counts[i]
		}
		if code >= 0 && len(c.Codes) < mostCodes {
			c.Codes, c.Counts = append(c.Codes, int32(code)), append(c.Counts, c.counts[i])
		} else {
			rest += c.counts[i]
		}
	}
	if other, _ := f.OtherCode(); c.Codes == nil { // every value is rare, and the format needs a code
		c.Codes, c.Counts, rest = []int32{int32(other)}, []int{rest}, 0
	}
	c.Counts = append(c.Counts, rest)
}
