package postgres

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A session is one connection, in one read-only transaction.
type session struct {
	conn    *pgconn.PgConn
	turns   *remote.Turns
	from    string
	columns []remote.Column
}

func (s *session) Columns() []remote.Column { return s.columns }
func (s *session) From() string             { return s.from }

func (*session) MostResultBytes() int64 { return 0 }

func (s *session) Close() { s.turns.Close(func(ctx context.Context) { s.conn.Close(ctx) }) }

// The numbers of the types, from pg_type.
const (
	boolType, byteaType                        = 16, 17
	int8Type, int2Type, int4Type               = 20, 21, 23
	float4Type, float8Type, numericType        = 700, 701, 1700
	dateType, timestampType, timestampZoneType = 1082, 1114, 1184
)

func (s *session) Query(ctx context.Context, sql string, each func(row []value.Value) error) error {
	return s.turns.Take(ctx, func(ctx context.Context, cancel func()) (err error) {
		result := s.conn.ExecParams(ctx, sql, nil, nil, nil, []int16{pgtype.BinaryFormatCode})
		var row []value.Value
		for err == nil && result.NextRow() {
			row = row[:0]
			for i, cell := range result.Values() {
				row = append(row, decode(result.FieldDescriptions()[i].DataTypeOID, cell))
			}
			if err = each(row); err != nil {
				cancel()
			}
		}
		_, failure := result.Close()
		return cmp.Or(err, s.explain(failure))
	})
}

// decode reads the binary form of the types that queries are made to give.
func decode(typeNumber uint32, cell []byte) value.Value {
	switch {
	case cell == nil:
		return value.Value{}
	case typeNumber == float8Type:
		return value.Float(math.Float64frombits(binary.BigEndian.Uint64(cell)))
	case typeNumber == int8Type:
		return value.Int(int64(binary.BigEndian.Uint64(cell)))
	case typeNumber == int4Type:
		return value.Int(int64(int32(binary.BigEndian.Uint32(cell))))
	case typeNumber == byteaType:
		return value.Blob(cell)
	}
	return value.TextBytes(cell)
}

func (s *session) explain(err error) error {
	refusal, isRefusal := errors.AsType[*pgconn.PgError](err)
	switch {
	case err == nil:
		return nil
	case isRefusal && refusal.SeverityUnlocalized == "ERROR":
		return errors.New(strings.TrimSuffix("PostgreSQL: "+refusal.Message+". "+refusal.Hint, ". "))
	}
	return fmt.Errorf("the connection to PostgreSQL was lost: %w", err)
}

// findTable reads a name exactly as it is, else as a schema's and a table's, else as SQL does.
func (s *session) findTable(ctx context.Context, name string) (table string, err error) {
	readings := []string{sqltext.Quoted(name)}
	if schema, table, found := strings.Cut(name, "."); found {
		readings = append(readings, sqltext.Quoted(schema)+"."+sqltext.Quoted(table))
	}
	var refusal error
	for _, reading := range append(readings, name) {
		result := s.conn.ExecParams(ctx, "SELECT to_regclass($1)::text", [][]byte{[]byte(reading)}, nil, nil, nil).Read()
		const noPrivilege = "42501" // other refusals only say that it is no name
		if failed, ok := errors.AsType[*pgconn.PgError](result.Err); result.Err != nil && (!ok || failed.Code == noPrivilege) {
			refusal = s.explain(result.Err)
		} else if result.Err == nil && result.Rows[0][0] != nil {
			return string(result.Rows[0][0]), nil
		}
	}
	return "", cmp.Or(refusal, fmt.Errorf("no table or view %s; give its name, with its schema if need be, or one SELECT", suggest.Quote(name)))
}

func (s *session) describe(ctx context.Context, relation string) error {
	statement, err := s.conn.Prepare(ctx, "", "SELECT * FROM "+relation+" AS source", nil)
	if err != nil {
		return s.explain(err)
	}
	if len(statement.Fields) == 0 {
		return errors.New("the source has no columns")
	}
	keys := map[[2]int64]bool{}
	tables := remote.Join(statement.Fields, func(f pgconn.FieldDescription) string { return fmt.Sprint(f.TableOID) })
	err = s.Query(ctx, "SELECT indrelid::int8, indkey[0]::int8 FROM pg_catalog.pg_index WHERE indisprimary AND indnkeyatts = 1 AND indrelid::int8 IN ("+tables+")", func(row []value.Value) error {
		keys[[2]int64{row[0].Int(), row[1].Int()}] = true
		return nil
	})
	for i, field := range statement.Fields {
		c := column(fmt.Sprint("c", i), field)
		c.Name, c.IsKey = field.Name, keys[[2]int64{int64(field.TableOID), int64(field.TableAttributeNumber)}]
		s.columns = append(s.columns, c)
	}
	s.from = remote.Aliased(relation, len(s.columns))
	return err
}

// column reads a field as tree_sql will.
func column(x string, field pgconn.FieldDescription) remote.Column {
	integer := func(x string) remote.Column {
		return remote.Column{Type: remote.Integer, Value: x + "::int8", Number: x + "::float8"}
	}
	float := func(x string) remote.Column {
		x = "nullif(" + x + "::float8, 'NaN')"
		return remote.Column{Type: remote.Float, Value: x, Number: x}
	}
	// Dates are kept to the years that ISO text has, so infinity stays later than all others.
	within := func(x, last string) string {
		return fmt.Sprintf("(CASE WHEN %s < '0001-01-01' THEN '0001-01-01' WHEN %[1]s > '%[2]s' THEN '%[2]s' ELSE %[1]s END)", x, last)
	}
	switch field.DataTypeOID {
	case boolType:
		return integer(x + "::int4")
	case int2Type, int4Type, int8Type:
		return integer(x)
	case float8Type:
		return float(x)
	case float4Type: // as the number that it prints as
		return float(x + "::text")
	case numericType:
		const mostDigits = 18
		if size := field.TypeModifier - 4; size > 0 && size&0xffff == 0 && size>>16 <= mostDigits {
			return integer("nullif(" + x + ", 'NaN')")
		}
		return float(x)
	case dateType:
		x = within(x, "9999-12-31")
		return remote.Column{Type: remote.Date, Value: "to_char(" + x + "::timestamp, 'YYYY-MM-DD')", Number: "(" + x + " - DATE '1970-01-01')::float8 * 86400000"}
	case timestampType, timestampZoneType:
		if field.DataTypeOID == timestampZoneType {
			x = "(" + x + " AT TIME ZONE 'UTC')"
		}
		x = within(x, "9999-12-31 23:59:59")
		return remote.Column{Type: remote.Timestamp, Value: "rtrim(rtrim(to_char(" + x + ", 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.')", Number: fmt.Sprintf(
			"date_part('epoch', date_trunc('second', %s)) * 1000 + CASE WHEN %[1]s IS NOT NULL THEN least(999, (date_part('microseconds', %[1]s)::int4 %% 1000000 + 500) / 1000) END", x)}
	case byteaType:
		return remote.Column{Type: remote.Blob, Value: x}
	}
	return remote.Column{Type: remote.Text, Value: "(" + x + `::text COLLATE "C")`}
}
