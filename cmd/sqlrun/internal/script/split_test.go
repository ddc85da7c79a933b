package script

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

func split(text string) (pieces []Piece) {
	var s Splitter
	for line := range strings.Lines(text) {
		pieces = append(pieces, s.Feed(line)...)
	}
	return append(pieces, s.Flush()...)
}

const sample = `-- a comment;
SELECT ';', "a;b", [c;d] /* ; */; SELECT 2;;
.mode csv
SELECT 1 +
.5, 'line
.quit';
CREATE TEMP TRIGGER t AFTER INSERT ON x BEGIN
  SELECT CASE WHEN 1 THEN 2 END; DELETE FROM y;
END; select 'last'`

func TestSplit(t *testing.T) {
	want := []Piece{
		{`SELECT ';', "a;b", [c;d] /* ; */;`, 2}, {"SELECT 2;", 2}, {".mode csv", 3}, {"SELECT 1 +\n.5, 'line\n.quit';", 4},
		{"CREATE TEMP TRIGGER t AFTER INSERT ON x BEGIN\n  SELECT CASE WHEN 1 THEN 2 END; DELETE FROM y;\nEND;", 7}, {"select 'last'", 9},
	}
	if diff := cmp.Diff(want, split(sample)); diff != "" {
		t.Error(diff)
	}
}

// Statements must end exactly where SQLite's own sqlite3_complete says.
func FuzzSplit(f *testing.F) {
	f.Add(sample)
	f.Add("explain create trigger a; end ; `;` --;\n; /*;")
	tls := libc.NewTLS()
	f.Cleanup(tls.Close)
	f.Fuzz(func(t *testing.T, text string) {
		pieces := split(text)
		if strings.ContainsAny(text, "\x00.") || len(pieces) == 0 { // SQLite knows no dot commands
			return
		}
		c, _ := libc.CString(text + "\n") // Enter ends a -- comment
		defer libc.Xfree(tls, c)
		if got, want := Scan(text).IsComplete(), sqlite3.Xsqlite3_complete(tls, c) != 0; got != want {
			t.Fatalf("complete: got %v, want %v", got, want)
		}
		for _, piece := range pieces {
			_, rest, found := strings.Cut(text, piece.Text)
			if text = rest; !found {
				t.Fatalf("the piece %q is not in the text", piece.Text)
			}
		}
	})
}
