// Package load imports a file into a table.
//
// A file is read twice, so that memory does not grow with it: once to find
// each column's type from all its cells, and once to insert. Whatever had to
// be guessed is said in the report.
package load

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/work"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/modernc"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// Limits, far above real files.
const (
	maxColumns     = 2000 // SQLite's own
	maxRowBytes    = 64 << 20
	maxUnpacked    = 8 << 30   // of an XLSX
	maxCopied      = 16 << 30  // of standard input, or from a gzip
	maxObjectBytes = 512 << 20 // of a JSON file that is one object, and cannot be streamed
)

var (
	errTooManyColumns = fmt.Errorf("there are more than %d columns, which is SQLite's limit", maxColumns)
	errLongRow        = fmt.Errorf("the row is longer than the limit of %d MB", maxRowBytes>>20)
)

// A Meter hears how far the reading has got.
type Meter interface {
	Phase(description string)
	Bytes(done, total int64)
}

// A Report is what an import did, and what it guessed.
type Report struct {
	Summary string
	Notes   []string
}

type notes []string

// add says a thing once, though a file is read twice.
func (n *notes) add(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}

// A reader yields a file's rows, as often as it is asked.
type reader interface {
	// each visits the rows, which may be shorter than the header.
	each(visit func(line int, row []value.Value) error) error
	// header names the columns, once each has run.
	header() []string
	// style says how the format's texts are to be taken.
	style() style
}

// A style is what a format says about its texts.
type style struct {
	unit      string   // what a message counts: "line" or "row"
	literal   bool     // a text is a text, even if it spells a number
	delimiter byte     // 0 unless the format is delimited text
	isSpaced  bool     // the delimiter is any run of spaces
	declared  []string // the SQL type of each column, where the format has said so
}

// File imports a file, or standard input for "-". It imports all of it or nothing.
func File(ctx context.Context, conn *modernc.Conn, path, table string, options Options, meter Meter) (report Report, err error) {
	defer func() {
		if err != nil && path == "-" {
			err = fmt.Errorf("cannot import standard input: %w", err)
		} else if err != nil {
			err = fmt.Errorf("cannot import %s: %w", path, err)
		}
	}()
	defer work.Recover(&err) // a library may panic on a damaged file
	if table == "" {
		table = tableNameOf(path)
	}
	target, err := findTarget(conn, table, options)
	if err != nil {
		return report, err
	}
	in, err := openInput(ctx, path, meter)
	if err != nil {
		return report, err
	}
	defer in.close()

	var said notes
	r, err := in.reader(options, &said)
	if err != nil {
		return report, err
	}
	meter.Phase("reading " + filepath.Base(path))
	columns, err := survey(r, options, &said)
	if err != nil {
		return report, err
	}
	meter.Phase("importing " + filepath.Base(path))
	rows, err := target.fill(ctx, r, columns, &said)
	if err != nil {
		return report, err
	}
	return Report{summary(rows, table, columns), said}, nil
}

var (
	knownExtensions = pattern.Lazy(`(?i)(\.[a-z][a-z0-9]{0,6})?(\.gz)?$`)
	notInName       = pattern.Lazy(`[^\pL\pN_]+`)
)

// tableNameOf makes a name of letters, digits and underscores from a file's name.
func tableNameOf(path string) string {
	name := knownExtensions().ReplaceAllString(filepath.Base(path), "")
	name = strings.Trim(notInName().ReplaceAllString(name, "_"), "_")
	if path == "-" || name == "" {
		return "stdin"
	}
	return name
}

func summary(rows int, table string, columns []*column) string {
	const mostListed = 24
	var types []string
	for _, c := range columns[:min(len(columns), mostListed)] {
		types = append(types, sqltext.Visible(sqltext.Name(c.name))+" "+c.sqlType)
	}
	if len(columns) > mostListed {
		types = append(types, fmt.Sprintf("and %d more", len(columns)-mostListed))
	}
	return fmt.Sprintf("imported %s into %s (%s)", count(rows, "row"), sqltext.Name(table), strings.Join(types, ", "))
}

func count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}
