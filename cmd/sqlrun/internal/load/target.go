package load

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/modernc"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A target is the table to import into.
type target struct {
	conn         *modernc.Conn
	table        string
	names, types []string // of its columns, if it exists and stays
	replaces     bool
}

func findTarget(conn *modernc.Conn, table string, options Options) (*target, error) {
	t := &target{conn: conn, table: table, replaces: options.Replace}
	stmt, err := conn.Statement("SELECT name, upper(type) FROM pragma_table_info(" + sqltext.String(table) + ")")
	if err != nil {
		return nil, err
	}
	defer stmt.Close()
	if err := stream.Each(stmt, []int{0, 1}, func(row []value.Value) error {
		t.names, t.types = append(t.names, row[0].String()), append(t.types, row[1].String())
		return nil
	}); err != nil {
		return nil, err
	}
	if t.names != nil && !options.Append && !options.Replace {
		return nil, fmt.Errorf("the table %s exists; add --append or --replace, or name another table", sqltext.Name(table))
	}
	return t, nil
}

func (t *target) exec(sql string) error {
	stmt, err := t.conn.Statement(sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	if _, err := stmt.Next(); err != io.EOF {
		return err
	}
	return nil
}

// fill imports the rows in one transaction, which may be inside the user's own.
func (t *target) fill(ctx context.Context, r reader, columns []*column, said *notes) (rows int, err error) {
	ownsTransaction := t.exec("BEGIN") == nil
	if err := t.exec("SAVEPOINT import"); err != nil {
		return 0, err
	}
	defer func() {
		if err != nil && ownsTransaction {
			t.exec("ROLLBACK")
		} else if err != nil {
			t.exec("ROLLBACK TO import")
			t.exec("RELEASE import")
		}
	}()
	defer work.Recover(&err)
	if t.names == nil || t.replaces {
		err = t.create(columns)
	} else {
		err = t.match(columns, said)
	}
	if err != nil {
		return 0, err
	}
	if rows, err = t.insert(ctx, r, columns); err != nil {
		return 0, err
	}
	if ownsTransaction {
		return rows, t.exec("COMMIT")
	}
	return rows, t.exec("RELEASE import")
}

func (t *target) create(columns []*column) error {
	if err := t.exec("DROP TABLE IF EXISTS " + sqltext.Name(t.table)); err != nil {
		return err
	}
	var definitions []string
	for _, c := range columns {
		definitions = append(definitions, "\n  "+sqltext.Name(c.name)+" "+c.sqlType)
	}
	return t.exec("CREATE TABLE " + sqltext.Name(t.table) + " (" + strings.Join(definitions, ",") + "\n)")
}

// match fits the file's columns to those of the table that they are added to.
func (t *target) match(columns []*column, said *notes) error {
	names := stream.NewNames("the table "+sqltext.Name(t.table), t.names)
	for _, c := range columns {
		i, err := names.Find(c.name)
		if err != nil {
			return err
		}
		switch declared := t.types[i]; {
		case c.sqlType != "TEXT" && c.sqlType != "BLOB" && !c.amounts.isAsked && (strings.Contains(declared, "TEXT") || strings.Contains(declared, "CHAR")):
			c.sqlType, c.convert = "TEXT", nil // so that 1.50 stays as it was written
			*said = slices.DeleteFunc(*said, func(note string) bool { return strings.Contains(note, "--text "+suggest.Quote(c.name)) })
		case c.sqlType == "TEXT" && (strings.Contains(declared, "INT") || declared == "REAL") && c.cells == c.wordsForNull:
			c.sqlType, c.convert = declared, value.TextBytes
		case c.sqlType == "TEXT" && (strings.Contains(declared, "INT") || declared == "REAL"):
			said.add("Column %s is %s in the table, but text in the file; SQLite makes numbers of what it can, so 007 becomes 7.", suggest.Quote(c.name), declared)
		}
	}
	return nil
}
