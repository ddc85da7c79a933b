package load

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/modernc"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An importCase is a file, and what importing it as the table t must give.
type importCase struct {
	name, file string
	fileName   string
	options    Options
	setup      []string // SQL to run first

	columns string   // "a INTEGER, b TEXT"
	rows    string   // "1,'x'; 2,NULL"
	notes   []string // a part of each note, in order
	err     string   // a part of the error
}

func runCases(t *testing.T, cases []importCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			conn := connect(t)
			for _, sql := range c.setup {
				query(t, conn, sql)
			}
			report, err := File(t.Context(), conn, write(t, cmp.Or(c.fileName, "file"), c.file), "t", c.options, noMeter{})
			if (err != nil) != (c.err != "") || err != nil && !strings.Contains(err.Error(), c.err) {
				t.Fatalf("error: got %v, want %q", err, c.err)
			}
			columns := strings.NewReplacer("'", "", ";", ",").Replace(query(t, conn, "SELECT name || ' ' || type FROM pragma_table_info('t')"))
			if columns != c.columns {
				t.Fatalf("columns: got %s, want %s", columns, c.columns)
			}
			if columns != "" {
				if rows := query(t, conn, "SELECT * FROM t"); rows != c.rows {
					t.Errorf("rows:\n got %.300s\nwant %.300s", rows, c.rows)
				}
			}
			if len(report.Notes) != len(c.notes) {
				t.Fatalf("notes: got %q, want %q", report.Notes, c.notes)
			}
			for i, note := range report.Notes {
				if !strings.Contains(note, c.notes[i]) {
					t.Errorf("note: got %q, want %q", note, c.notes[i])
				}
			}
		})
	}
}

type noMeter struct{}

func (noMeter) Phase(string)       {}
func (noMeter) Bytes(int64, int64) {}

var check = testenv.Check

func connect(t *testing.T) *modernc.Conn {
	conn, err := modernc.Open(":memory:")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

func query(t *testing.T, conn *modernc.Conn, sql string) string {
	t.Helper()
	stmt, err := conn.Statement(sql)
	check(t, err)
	defer stmt.Close()
	var all []int
	for i := range stmt.Columns() {
		all = append(all, i)
	}
	var rows []string
	check(t, stream.Each(stmt, all, func(row []value.Value) error {
		cells := make([]string, len(row))
		for i, v := range row {
			if cells[i] = v.String(); v.Type() == value.TextType {
				cells[i] = "'" + cells[i] + "'"
			}
		}
		rows = append(rows, strings.Join(cells, ","))
		return nil
	}))
	return strings.Join(rows, "; ")
}

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Write([]byte(text))
	w.Close()
	return out.String()
}

func say(notes ...string) []string { return notes }

func TestExistingTable(t *testing.T) {
	const columns, old = "a INTEGER, b TEXT", "1,'x'"
	table := []string{"CREATE TABLE t (a INTEGER UNIQUE, b TEXT)", "INSERT INTO t VALUES (1, 'x')"}
	add := Options{Append: true}
	runCases(t, []importCase{
		{name: "refused", setup: table, file: "a\n2\n", err: "--append or --replace", columns: columns, rows: old},
		{name: "replace", setup: table, options: Options{Replace: true}, file: "c\n2.5\n", columns: "c REAL", rows: "2.5"},
		{name: "replace with a bad file", setup: table, options: Options{Replace: true}, file: "c\n\"2\n", err: "line 2", columns: columns, rows: old},
		{name: "append by name", setup: table, options: add, file: "B,A\n1.50,2\n", columns: columns, rows: old + "; 2,'1.50'"},
		{name: "append NA", setup: table, options: add, file: "a\nNA\n", columns: columns, rows: old + "; NULL,NULL"},
		{name: "append a code", setup: table, options: add, file: "a\n007\n", columns: columns, rows: old + "; 7,NULL", notes: say("007 becomes 7")},
		{name: "append to nothing", options: add, file: "a,b\n1,x\n", columns: columns, rows: old},
		{name: "unknown column", setup: table, options: add, file: "c\n2\n", err: `"c"`, columns: columns, rows: old},
		{name: "constraint", setup: table, options: add, file: "a\n2\n1\n", err: "line 3: ", columns: columns, rows: old},
		{name: "constraint in a transaction", setup: append([]string{"BEGIN"}, table...), options: add, file: `[{"a":2},{"a":1}]`, err: "row 2: ", columns: columns, rows: old},
	})
}

func TestInput(t *testing.T) {
	runCases(t, []importCase{
		{name: "gzip", file: gzipped("a\n1\n"), columns: "a INTEGER", rows: "1"},
		{name: "gzip cut short", file: gzipped("a\n1\n")[:15], err: "cannot be unpacked"},
		{name: "empty", file: " \n", err: "the file is empty"},
		{name: "picture", file: "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01", err: "not text"},
		{name: "PDF", file: "%PDF-1.7\n1 0 obj\n", err: "not text"},
		{name: "xls", file: "\xd0\xcf\x11\xe0", err: "old .xls"},
		{name: "database", file: "SQLite format 3\x00", err: "SQLite database"},
		{name: "sheet of a CSV", file: "a\n1\n", options: Options{Sheet: "1"}, err: "--sheet is for XLSX"},
		{name: "too many columns", file: strings.Repeat("a,", 2000) + "a\n", err: "more than 2000 columns"},
	})
}

func TestStandardInput(t *testing.T) {
	file, err := os.Open(write(t, "in", gzipped("a,b c\n1,x\n")))
	check(t, err)
	defer file.Close()
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin = file
	report, err := File(t.Context(), connect(t), "-", "", Options{}, noMeter{})
	check(t, err)
	if want := `imported 1 row into stdin (a INTEGER, "b c" TEXT)`; report.Summary != want {
		t.Errorf("got %s, want %s", report.Summary, want)
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := File(ctx, connect(t), write(t, "f", "a\n1\n"), "t", Options{}, noMeter{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTableName(t *testing.T) {
	for path, want := range map[string]string{"x/My Sales (2).CSV.gz": "My_Sales_2", "成绩.xlsx": "成绩", "v1.2": "v1_2"} {
		if got := tableNameOf(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestImpossibleOptions(t *testing.T) {
	for _, o := range []Options{{Append: true, Replace: true}, {Delimiter: "::"}, {Delimiter: `"`}, {Encoding: "klingon"}} {
		if o.Check() == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
}
