package pushdown

import (
	"context"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/dataset"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// fewValues is how many different numbers are listed, and so cut as they would be here.
func (s *survey) fewValues() int { return dataset.ValuesPerBin * s.bins }

// mostListed is how many values of a column may come here. Those that name rows never do.
func (s *survey) mostListed(c *column) int {
	switch {
	case c.number != "" && !c.isCategorical:
		return s.fewValues()
	case c.isListed:
		return mostCategories
	}
	return min(mostCategories, max(50, s.rows/2))
}

// findQuantiles gives the numbers and dates with many values their quantiles. A
// sample is chosen by the rows' content, so that each run takes the same.
func (s *survey) findQuantiles(ctx context.Context, columns []*column, onSample bool) error {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.number == "" })
	const mostAtOnce, perColumn = 200, 4 // a result has only so many columns
	for some := range slices.Chunk(columns, mostAtOnce) {
		var numbers, named, results []string
		for i, c := range some {
			x := fmt.Sprint("x", i)
			numbers, named = append(numbers, c.number), append(named, c.number+" AS "+x)
			results = append(results, s.source.Distinct(x), s.source.Quantiles(x, s.fewValues()), "min("+x+")", "max("+x+")")
		}
		where := s.where()
		if parts := s.rows / dataset.SampleRows(s.bins); onSample && parts > 1 {
			where += fmt.Sprintf(" AND %s %% %d = 0", s.source.Hash(0, numbers), parts)
		}
		sql := "SELECT " + strings.Join(results, ", ") + " FROM (SELECT " + strings.Join(named, ", ") + " FROM " + s.source.From() + " WHERE " + where + ") AS r"
		err := s.source.Query(ctx, sql, func(row []value.Value) error {
			for i, c := range some {
				found := row[perColumn*i:]
				c.hasMany = !onSample || int(found[0].Int()) > s.fewValues()
				if c.hasMany {
					if err := c.setQuantiles(found[1], found[2], found[3]); err != nil {
						return err
					}
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *column) setQuantiles(list, least, most value.Value) error {
	if value.IsNull(list) {
		return remote.ErrDrift
	}
	c.values, c.counts = []value.Value{c.ofNumber(least.Float()), c.ofNumber(most.Float())}, []int{1, 1}
	for digits := range strings.SplitSeq(list.String(), ",") {
		x, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			return err
		}
		c.values, c.counts = append(c.values, c.ofNumber(x)), append(c.counts, 8)
	}
	return nil
}

// ofNumber is the value whose Number is x.
func (c *column) ofNumber(x float64) value.Value {
	switch {
	case c.Type == remote.Integer && math.Abs(x) < 1<<53:
		return value.Int(int64(x))
	case c.Type == remote.Date:
		return (&schema.Feature{Kind: schema.Date}).Decode(x)
	case c.Type == remote.Timestamp:
		return value.Text(value.FormatTimestamp(x))
	}
	return value.Float(x)
}

// ofKey is the value that the engine spells so.
func (c *column) ofKey(key string) (value.Value, error) {
	switch c.Type {
	case remote.Integer:
		n, err := strconv.ParseInt(key, 10, 64)
		return value.Int(n), err
	case remote.Float:
		x, err := strconv.ParseFloat(key, 64)
		return value.Float(x), err
	case remote.Blob:
		bytes, err := hex.DecodeString(key)
		return value.Blob(bytes), err
	}
	return value.Text(key), nil
}

// listValues counts each column's different values, and fetches them where they are few.
func (s *survey) listValues(ctx context.Context, columns []*column) error {
	if len(columns) == 0 {
		return nil
	}
	// A key starts with its column's number, in five digits.
	const first, numberOrDate = 10_000, `^[0-9]{5} *([-+]?(0|[1-9][0-9]{0,17})?([.][0-9]+)?([eE][-+]?[0-9]+)? *|[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:.]+.{0,6})?)$`
	var named, keys []string
	var limits []int
	for i, c := range columns {
		named, keys = append(named, fmt.Sprintf("%s AS t%d", c.key, i)), append(keys, fmt.Sprintf("'%d' || t%d", first+i, i))
		limits = append(limits, s.mostListed(c))
		if c.hasMany && !c.isCategorical {
			limits[i] = 0 // it is only asked whether it numbers the rows
		} else {
			c.keys, c.values, c.counts, c.hasMany = nil, nil, nil, false
		}
	}
	tally := s.source.Tally("(SELECT "+strings.Join(named, ", ")+" FROM "+s.source.From()+" WHERE "+s.where()+")", keys, "count(*) AS n")
	isFew := "d <= " + s.source.Integers(limits, "c")
	sql := fmt.Sprintf(`SELECT c, d, %s, CASE WHEN %s THEN k END, n, CASE WHEN %s THEN 1 ELSE 0 END FROM (
		SELECT *, count(*) OVER w AS d, sum(n) OVER w AS known, max(k) OVER w AS last
		FROM (SELECT *, CAST(substr(k, 1, 5) AS INT) - %d AS c FROM %s AS r) AS r WINDOW w AS (PARTITION BY c)
	) AS r WHERE %[2]s OR k = last`, s.source.AsInteger("known"), isFew, s.source.Matches("last", numberOrDate), first, tally)
	return s.source.Query(ctx, sql, func(row []value.Value) error {
		c := columns[row[0].Int()]
		c.distinct, c.known, c.looksOrdered = int(row[1].Int()), int(row[2].Int()), c.Type == remote.Text && row[5].Int() == 1
		if value.IsNull(row[3]) {
			return nil
		}
		key := row[3].String()[5:]
		v, err := c.ofKey(key)
		c.keys, c.values, c.counts = append(c.keys, key), append(c.values, v), append(c.counts, int(row[4].Int()))
		return err
	})
}
