// Package load imports a file into a table.
//
// A file is read twice, so that memory does not grow with it: once to find
// each column's type from all its cells, and once to insert. Whatever had to
// be guessed is said in the report.
package load

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/modernc"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/work"
)

// Limits, far above real files.
const (
	maxColumns  = 2000 // SQLite's own
	maxRowBytes = 64 << 20
	maxUnpacked = 8 << 30 // of an XLSX
)

var errTooManyColumns = fmt.Errorf("there are more than %d columns, which is SQLite's limit", maxColumns)

// Options override what an import would detect or do.
type Options struct {
	Encoding, Delimiter, Sheet string
	Nulls                      []string
	Append, Replace            bool
}

// Flags binds the options to command-line flags.
func (o *Options) Flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("import", pflag.ContinueOnError)
	flags.SortFlags, flags.Usage = false, func() {}
	flags.StringVar(&o.Encoding, "encoding", "", "import: the text is in `NAME`, such as gbk or windows-1252")
	flags.StringVar(&o.Delimiter, "delimiter", "", "import: cells are separated by `CHAR`, or by tab")
	flags.StringVar(&o.Sheet, "sheet", "", "import: read the sheet with this `NAME` or number")
	flags.StringArrayVar(&o.Nulls, "null", nil, "import: a cell that is `TEXT` is NULL; repeatable")
	flags.BoolVar(&o.Append, "append", false, "import: add to the table if it exists")
	flags.BoolVar(&o.Replace, "replace", false, "import: replace the table if it exists")
	return flags
}

// Check refuses options that no file could meet.
func (o *Options) Check() error {
	if o.Delimiter == "tab" || o.Delimiter == `\t` {
		o.Delimiter = "\t"
	}
	switch {
	case o.Append && o.Replace:
		return errors.New("--append and --replace contradict each other; choose one")
	case len(o.Delimiter) > 1 || !utf8.ValidString(o.Delimiter) || strings.ContainsAny(o.Delimiter, "\"\r\n"):
		return fmt.Errorf("--delimiter must be one ASCII character or tab, not %q", o.Delimiter)
	case o.Encoding != "":
		_, err := encodingNamed(o.Encoding)
		return err
	}
	return nil
}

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
	each(visit func(line int, row []data.Value) error) error
	// header names the columns, once each has run.
	header() []string
	// style says how the format's texts are to be taken.
	style() style
}

// A style is what a format says about its texts.
type style struct {
	unit      string // what a message counts: "line" or "row"
	literal   bool   // a text is a text, even if it spells a number
	delimiter byte   // 0 unless the format is delimited text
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
	knownExtensions = regexp.MustCompile(`(?i)(\.[a-z][a-z0-9]{0,6})?(\.gz)?$`)
	notInName       = regexp.MustCompile(`[^\pL\pN_]+`)
)

// tableNameOf makes a name of letters, digits and underscores from a file's name.
func tableNameOf(path string) string {
	name := knownExtensions.ReplaceAllString(filepath.Base(path), "")
	if name = strings.Trim(notInName.ReplaceAllString(name, "_"), "_"); path == "-" || name == "" {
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
