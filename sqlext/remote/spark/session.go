package spark

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/sqlite-dtree/sqlite-dtree/internal/export/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A session is one of Spark's. It has no snapshot, so a table may change under it.
type session struct {
	*client
	turns    *remote.Turns
	from     string
	columns  []remote.Column
	isCached bool

	mostResultBytes int64
}

func (s *session) Columns() []remote.Column { return s.columns }
func (s *session) From() string             { return s.from }

func (s *session) MostResultBytes() int64 { return s.mostResultBytes }

var byteSize = regexp.MustCompile(`^(\d{1,15})([kmgt]?)b?$`)

// findResultLimit asks for the driver's limit, and takes Spark's default if it is not told.
func (s *session) findResultLimit(ctx context.Context) {
	s.mostResultBytes = 1 << 30
	s.Query(ctx, "SET spark.driver.maxResultSize", func(row []value.Value) error {
		if size := byteSize.FindStringSubmatch(strings.ToLower(strings.TrimSpace(row[1].String()))); size != nil {
			number, _ := strconv.ParseInt(size[1], 10, 64)
			s.mostResultBytes = number << (10 * slices.Index([]string{"", "k", "m", "g", "t"}, size[2]))
		}
		return nil
	})
}

func (s *session) Close() {
	s.turns.Close(func(ctx context.Context) {
		if s.isCached { // the cache belongs to the cluster, and would outlive the session
			s.execute(ctx, "UNCACHE TABLE IF EXISTS "+cachedBins, nil)
		}
		s.close(ctx)
	})
}

func (s *session) Query(ctx context.Context, sql string, each func(row []value.Value) error) error {
	return s.turns.Take(ctx, func(ctx context.Context, _ func()) error {
		return s.execute(ctx, sql, func(batch []byte) error { return eachRow(batch, each) })
	})
}

func eachRow(batch []byte, each func(row []value.Value) error) error {
	reader, err := ipc.NewReader(bytes.NewReader(batch))
	if err != nil {
		return err
	}
	defer reader.Release()
	for reader.Next() {
		columns := reader.RecordBatch().Columns()
		row := make([]value.Value, len(columns))
		for i := range int(reader.RecordBatch().NumRows()) {
			for j, column := range columns {
				row[j] = decode(column, i)
			}
			if err := each(row); err != nil {
				return err
			}
		}
	}
	return reader.Err()
}

// decode reads the types that queries are made to give.
func decode(column arrow.Array, i int) value.Value {
	if column.IsNull(i) {
		return value.Value{}
	}
	switch c := column.(type) {
	case *array.Float64:
		return value.Float(c.Value(i))
	case *array.Int64:
		return value.Int(c.Value(i))
	case *array.Int32:
		return value.Int(int64(c.Value(i)))
	case *array.Binary:
		return value.Blob(c.Value(i))
	case *array.LargeBinary:
		return value.Blob(c.Value(i))
	}
	return value.Text(column.ValueStr(i))
}

func (s *session) describe(ctx context.Context, relation string) error {
	err := s.Query(ctx, "DESCRIBE QUERY SELECT * FROM "+relation+" AS source", func(row []value.Value) error {
		c := column(fmt.Sprint("c", len(s.columns)), row[1].String())
		c.Name = row[0].String()
		s.columns = append(s.columns, c)
		return nil
	})
	s.from = remote.Aliased(relation, len(s.columns))
	return err
}

var wholeDecimal = regexp.MustCompile(`^decimal\((\d|1[0-8]),0\)$`)

// column reads a column of a type as tree_sql will.
func column(x, typeName string) remote.Column {
	asText := "CAST(" + x + " AS STRING)"
	float := func(x string) remote.Column {
		x = "nanvl(CAST(" + x + " AS DOUBLE), CAST(NULL AS DOUBLE))"
		return remote.Column{Type: remote.Float, Value: x, Number: x}
	}
	switch {
	case slices.Contains([]string{"boolean", "tinyint", "smallint", "int", "bigint"}, typeName), wholeDecimal.MatchString(typeName):
		return remote.Column{Type: remote.Integer, Value: "CAST(" + x + " AS BIGINT)", Number: "CAST(" + x + " AS DOUBLE)"}
	case typeName == "float": // as the number that it prints as
		return float(asText)
	case typeName == "double", strings.HasPrefix(typeName, "decimal"):
		return float(x)
	case typeName == "date":
		return remote.Column{Type: remote.Date, Value: asText, Number: "unix_date(" + x + ") * 864e5"}
	case typeName == "timestamp":
		return timestamp("CAST("+sqlgen.SparkUTC(x)+" AS STRING)", x)
	case typeName == "timestamp_ntz":
		return timestamp(asText, "CAST("+asText+" || 'Z' AS TIMESTAMP)")
	case typeName == "binary":
		return remote.Column{Type: remote.Blob, Value: x}
	}
	return remote.Column{Type: remote.Text, Value: asText} // the cast drops any collation
}

// timestamp is a column of times, from their text in UTC and their instant.
func timestamp(text, instant string) remote.Column {
	return remote.Column{Type: remote.Timestamp, Value: text, Number: fmt.Sprintf(
		"((%s - pmod(%[1]s, 1000000)) DIV 1000 + least(999, (pmod(%[1]s, 1000000) + 500) DIV 1000)) * 1e0", "unix_micros("+instant+")")}
}
