package load

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
)

// Options override what an import would detect or do.
type Options struct {
	Encoding, Delimiter, Sheet string
	Quote                      string   // noQuotes, backslashQuotes or doubleQuotes
	Header                     string   // "none", or the number of its line or row
	Columns                    []string // names in place of the header's
	Nulls                      []string
	Numbers, Texts             []string          // columns to read so
	Dates                      map[string]string // the order of each column that has one
	KeepTotal                  bool
	Append, Replace            bool
}

// spaces is the Delimiter for cells that are parted by any run of spaces and tabs.
const spaces = "space"

// The values of Quote. Without one, a quote inside quotes is written twice.
const (
	noQuotes        = "none"
	backslashQuotes = "backslash"
	doubleQuotes    = "double" // as without one, even where quotes hold lines that look like rows
)

// Flags binds the options to command-line flags.
func (o *Options) Flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("import", pflag.ContinueOnError)
	flags.SortFlags, flags.Usage = false, func() {}
	flags.StringVar(&o.Encoding, "encoding", "", "import: the text is in `NAME`, such as gbk or windows-1252")
	flags.StringVar(&o.Delimiter, "delimiter", "", "import: cells are separated by `CHAR`, by tab, or by any space")
	flags.StringVar(&o.Quote, "quote", "", "import: `HOW` cells are quoted: none, double, or backslash where a quote inside quotes is \\\"")
	flags.StringVar(&o.Sheet, "sheet", "", "import: read the sheet with this `NAME` or number")
	flags.StringVar(&o.Header, "header", "", "import: the names are in row `N`, or there are none")
	flags.StringSliceVar(&o.Columns, "columns", nil, "import: the `NAMES` of a file without a header, as a,b,c")
	flags.StringArrayVar(&o.Nulls, "null", nil, "import: a cell that is `TEXT` is NULL; repeatable")
	flags.StringArrayVar(&o.Numbers, "number", nil, "import: read `COLUMN` as numbers, such as $1,200 or 12%; repeatable")
	flags.StringArrayVar(&o.Texts, "text", nil, "import: keep `COLUMN` as text; repeatable")
	flags.StringToStringVar(&o.Dates, "date", nil, "import: `COLUMN=ORDER` says that its dates are dmy, mdy or ymd; repeatable")
	flags.Lookup("date").DefValue = "" // or the help would say "default []"
	flags.BoolVar(&o.KeepTotal, "keep-total", false, "import: keep a last row that sums up the others")
	flags.BoolVar(&o.Append, "append", false, "import: add to the table if it exists")
	flags.BoolVar(&o.Replace, "replace", false, "import: replace the table if it exists")
	return flags
}

// Check refuses options that no file could meet.
func (o *Options) Check() error {
	if o.Delimiter == "tab" || o.Delimiter == `\t` {
		o.Delimiter = "\t"
	}
	for column, given := range o.Dates {
		if !slices.Contains(orders[:], order(strings.ToLower(given))) {
			return fmt.Errorf("--date must be %s=dmy, mdy or ymd, not %q", column, given)
		}
	}
	both := slices.IndexFunc(o.Numbers, func(name string) bool { return hasName(o.Texts, name) })
	switch line, _ := strconv.Atoi(o.Header); {
	case o.Append && o.Replace:
		return errors.New("--append and --replace contradict each other; choose one")
	case len(o.Delimiter) > 1 && o.Delimiter != spaces || !utf8.ValidString(o.Delimiter) || strings.ContainsAny(o.Delimiter, "\"\r\n"):
		return fmt.Errorf("--delimiter must be one ASCII character, tab or space, not %q", o.Delimiter)
	case o.Quote != "" && o.Quote != noQuotes && o.Quote != backslashQuotes && o.Quote != doubleQuotes:
		return fmt.Errorf(`--quote must be none, double or backslash, not %q; without it, a quote inside quotes is ""`, o.Quote)
	case o.Header != "" && o.Header != "none" && line < 1:
		return fmt.Errorf("--header must be none, or a row's number from 1, not %q", o.Header)
	case both >= 0:
		return fmt.Errorf("--number and --text both name %q; choose one", o.Numbers[both])
	case o.Encoding != "":
		_, err := encodingNamed(o.Encoding)
		return err
	}
	return nil
}

func (o *Options) hasNoHeader() bool { return o.Header == "none" || o.Header == "" && o.Columns != nil }

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return stream.Fold(strings.TrimSpace(other)) == stream.Fold(name) })
}
