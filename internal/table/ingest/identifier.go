package ingest

import (
	"context"
	"math"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// idName matches id, user_id, PassengerId, customerID, 学号 and what pandas calls its index, but not Paid.
var idName = pattern.Lazy(`(?i:(^|[^a-z])(id|rowid)$|^id[^a-z]|^(index|key|unnamed: 0(\.\d+)?|__index_level_\d+__|level_0|n[or]\.?|row\.?names)$)|[a-z]I[dD]$|[号號]$`)

// IsNamedAsKey reports whether a column's name is like that of an identifier.
func IsNamedAsKey(name string) bool { return idName().MatchString(name) }

// unnamed matches what importers call a first column without a name, as pandas
// and R save their index. SQLite calls an honest column of VALUES so too.
var unnamed = pattern.Lazy(`(?i)^(column1|\.\.\.1|\?|#|)$`)

// A column that only tells rows apart lets a tree fit any label and learn nothing.

// numbersRows reports whether a key, or a column named like one, holds distinct
// integers. An unnamed column's must be consecutive, but for the rows that were skipped.
func (c *rawColumn) numbersRows(ctx context.Context, skipped int, space *spill.Space) bool {
	if !MayNumberRows(c.name, c.isKey) {
		return false
	}
	number := func(row int) (int64, bool) {
		n, isNumber := value.AsNumber(c.at(row))
		integer, isWhole := value.Whole(n)
		return integer, isNumber && isWhole
	}
	least, most, ascends := int64(math.MaxInt64), int64(math.MinInt64), true
	for row := range c.cells.Len() {
		n, isInteger := number(row)
		if !isInteger {
			return false
		}
		least, most, ascends = min(least, n), max(most, n), ascends && (n > most || row == 0)
	}
	if !NumbersRows(c.name, c.isKey, uint64(most-least), c.cells.Len()+skipped) {
		return false
	}
	return ascends || areDistinct(ctx, space, c.cells.Len(), func(row int) uint64 {
		n, _ := number(row)
		return ints.Mix(0, uint64(n)) // which gives no two numbers the same hash
	})
}

// MayNumberRows reports whether a column's name lets distinct integers be taken for the numbers of rows.
func MayNumberRows(name string, isKey bool) bool { return NumbersRows(name, isKey, 0, 1) }

// NumbersRows reports whether distinct integers that span so much only number that many rows.
func NumbersRows(name string, isKey bool, span uint64, rows int) bool {
	return isKey || idName().MatchString(name) || unnamed().MatchString(name) && span < uint64(rows)
}

// areDistinct sorts n hashes, to see whether two are equal.
func areDistinct(ctx context.Context, space *spill.Space, n int, hash func(i int) uint64) bool {
	space = space.Sub(1)
	defer space.Close()
	table, block := space.NewTable(n, 8), new(spill.Block)
	for first, rows := range spill.Spans(ctx, 0, n, table.BlockRows()) {
		table.Blank(block, first, rows)
		hashes := spill.Column[uint64](block, 0)
		for i := range hashes {
			hashes[i] = hash(first + i)
		}
		table.Write(block)
	}
	space.Sort(ctx, table, 0)
	var last uint64
	for b := range table.Blocks(ctx, block, 0, n) {
		for i, h := range spill.Column[uint64](b, 0) {
			if h == last && b.First+i > 0 {
				return false
			}
			last = h
		}
	}
	return true
}

// namesRows reports whether a column has nearly as many categories as rows.
func (c *typed) namesRows() bool {
	rows, distinct := c.Values.Len(), len(c.Categories)
	return c.unread != nil || 2*distinct > rows && NamesRows(distinct, rows, c.Nulls())
}

// NamesRows reports whether that many categories are nearly one for each row.
func NamesRows(distinct, rows, nulls int) bool {
	return 2*distinct > rows && (distinct > 50 || distinct >= 5 && distinct == rows-nulls)
}
