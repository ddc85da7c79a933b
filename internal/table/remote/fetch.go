package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// ErrDrift means that two passes over a source did not find the same rows.
var ErrDrift = errors.New("the source changed while it was being read; use a table that stands still, or one version of it, and a query without random() or a LIMIT that lacks ORDER BY")

// fetch calls each with the selected columns of every row. A result that the engine would
// refuse for its size comes in slices, which a hash of the rows' content decides.
func (s *Source) fetch(ctx context.Context, each func(row []value.Value) error) error {
	var values []string
	for _, column := range s.selected {
		values = append(values, s.Session.Columns()[column].Value)
	}
	results := cmp.Or(strings.Join(values, ", "), "0")
	slices, rows, err := s.countSlices(ctx)
	if err != nil {
		return err
	} else if slices == 1 {
		return s.Query(ctx, "SELECT "+results+" FROM "+s.From(), each)
	}
	// No hash can part equal rows, so each comes once, with its count.
	places := Join(ints.UpTo(len(values)), func(i int) string { return strconv.Itoa(i + 1) })
	for slice := range slices {
		sql := fmt.Sprintf("SELECT %s, count(*) FROM %s WHERE abs(%s %% %d) = %d GROUP BY %s", results, s.From(), s.Hash(0, values), slices, slice, places)
		err := s.Query(ctx, sql, func(row []value.Value) (err error) {
			for times := row[len(values)].Int(); times > 0 && err == nil; times-- {
				rows--
				err = each(row[:len(values)])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	if rows != 0 {
		return ErrDrift
	}
	return nil
}

// countSlices measures the result, if the engine limits its size.
func (s *Source) countSlices(ctx context.Context) (slices, rows int64, err error) {
	most := s.MostResultBytes()
	if most == 0 || len(s.selected) == 0 {
		return 1, 0, nil
	}
	const cellBytes, dateBytes = 9, 26
	rowBytes, results := int64(0), "count(*)"
	for _, column := range s.selected {
		rowBytes += cellBytes
		switch c := s.Session.Columns()[column]; c.Type {
		case Text, Blob:
			results += ", sum(octet_length(" + c.Value + "))"
		case Date, Timestamp:
			rowBytes += dateBytes
		}
	}
	var bytes int64
	err = s.Query(ctx, "SELECT "+results+" FROM "+s.From(), func(row []value.Value) error {
		rows = row[0].Int()
		bytes = rows * rowBytes
		for _, length := range row[1:] {
			bytes += length.Int()
		}
		return nil
	})
	if bytes < most/4*3 {
		return 1, rows, err
	}
	return 1 + bytes/max(1, most/3), rows, err // with room for the counts
}
