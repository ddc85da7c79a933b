package modernc

import (
	"io"
	"slices"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// stmt implements host.Stmt. Its address is 0 for SQL that holds no statement.
type stmt struct {
	*conn
	address   uintptr
	row       []value.Value
	registers []uintptr // that held the last row
}

func (s *stmt) Columns() []string {
	names := make([]string, sqlite3.Xsqlite3_column_count(s.tls, s.address))
	for i := range names {
		names[i] = libc.GoString(sqlite3.Xsqlite3_column_name(s.tls, s.address, int32(i)))
	}
	return names
}

func (s *stmt) Origin(column int) (schema, table, name string) {
	return libc.GoString(sqlite3.Xsqlite3_column_database_name(s.tls, s.address, int32(column))),
		libc.GoString(sqlite3.Xsqlite3_column_table_name(s.tls, s.address, int32(column))),
		libc.GoString(sqlite3.Xsqlite3_column_origin_name(s.tls, s.address, int32(column)))
}

func (s *stmt) Parameters() int { return int(sqlite3.Xsqlite3_bind_parameter_count(s.tls, s.address)) }

func (s *stmt) ReadOnly() bool { return sqlite3.Xsqlite3_stmt_readonly(s.tls, s.address) != 0 }

func (s *stmt) Bind(args []value.Value) error {
	tls := s.tls
	sqlite3.Xsqlite3_reset(tls, s.address)
	s.registers = s.registers[:0] // the statement may be compiled again
	for i, v := range args {
		place, code := int32(i+1), int32(0)
		switch v.Type() {
		case value.NullType:
			code = sqlite3.Xsqlite3_bind_null(tls, s.address, place)
		case value.IntType:
			code = sqlite3.Xsqlite3_bind_int64(tls, s.address, place, v.Int())
		case value.FloatType:
			code = sqlite3.Xsqlite3_bind_double(tls, s.address, place, v.Float())
		default:
			address, destructor := stage(tls, v.Bytes())
			if size := uint64(len(v.Bytes())); v.Type() == value.BlobType {
				code = sqlite3.Xsqlite3_bind_blob64(tls, s.address, place, address, size, destructor)
			} else {
				code = sqlite3.Xsqlite3_bind_text64(tls, s.address, place, address, size, destructor, sqlite3.SQLITE_UTF8)
			}
			unstage(tls)
		}
		if err := s.check(code); err != nil {
			return err
		}
	}
	return nil
}

func (s *stmt) Next() ([]value.Value, error) {
	if s.address == 0 {
		return nil, io.EOF
	}
	tls := s.tls
	switch sqlite3.Xsqlite3_step(tls, s.address) {
	case sqlite3.SQLITE_DONE:
		return nil, io.EOF
	case sqlite3.SQLITE_ROW:
	default:
		return nil, s.lastError()
	}
	// Asking for each value costs a tenth of reading a table. So they are asked
	// for only when the first has moved, as it does between the parts of a UNION.
	if first := sqlite3.Xsqlite3_column_value(tls, s.address, 0); len(s.registers) == 0 || first != s.registers[0] {
		s.registers = s.registers[:0]
		for i := range sqlite3.Xsqlite3_data_count(tls, s.address) {
			s.registers = append(s.registers, sqlite3.Xsqlite3_column_value(tls, s.address, i))
		}
		s.row = slices.Grow(s.row[:0], len(s.registers))[:len(s.registers)]
	}
	for i, register := range s.registers {
		readValue(tls, register, &s.row[i])
	}
	return s.row, nil
}

func (s *stmt) Close() error {
	address := s.address
	s.address = 0
	return s.check(sqlite3.Xsqlite3_finalize(s.tls, address))
}
