package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/load"
	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/output"
	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/shell"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
)

const usage = `sqlrun is a SQLite shell with decision trees built in.

Usage: sqlrun [flags] [DB] [SQL…]

  sqlrun --file examples/grades.sql
  sqlrun --import titanic.csv "SELECT * FROM feature_gains('titanic', 'Survived')"
  sqlrun school.db -o tree.svg "SELECT tree_svg('passing')"

DB is in memory unless named. With no SQL and no --file, sqlrun reads standard
input: a REPL on a terminal, where .help lists the functions, or else a script.

Flags:
`

// A call is what the command line asks for.
type call struct {
	database      string
	settings      shell.Settings
	imports       []importFile
	importOptions load.Options
	files, sql    []string
	version       bool
}

type importFile struct{ path, table string }

func parseCall(args []string) (*call, error) {
	c := &call{}
	flags := pflag.NewFlagSet("sqlrun", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() { fmt.Print(usage, shell.FlagUsages(flags)) }
	flags.StringArrayVarP(&c.files, "file", "f", nil, "run the script `FILE`; repeatable")
	imports := flags.StringArrayP("import", "i", nil, "load `FILE[:TABLE]` first: CSV, TSV, JSON, JSON Lines, XLSX, Parquet or ARFF; repeatable; - is standard input")
	remotes := flags.StringArray("remote", nil, "let sources be NAME:TABLE on the server at `NAME=URL`: postgres://… or sc://…; repeatable")
	flags.StringVarP(&c.settings.OutputFile, "output", "o", "", "write results to `FILE`, in the format of its extension")
	formats := map[output.Format]*bool{}
	for _, format := range output.Formats[1:] {
		formats[format] = flags.Bool(string(format), false, "print "+format.Description())
	}
	flags.BoolVar(&c.settings.Style.NoHeader, "no-header", false, "leave out the column names")
	escapes := flags.Bool("escape-formulas", false, "make CSV and TSV safe to open in a spreadsheet; a file is so unless this is =false")
	flags.BoolVar(&c.settings.ReadOnly, "readonly", false, "open DB for reading only")
	flags.BoolVar(&c.settings.Echo, "echo", false, "print each statement before it runs")
	importFlags := c.importOptions.Flags()
	flags.AddFlagSet(importFlags)
	flags.BoolVar(&c.version, "version", false, "print the version")

	args = slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, "-- ") { // a SQL comment, not a flag
			args[i] = " " + arg
		}
	}
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if flags.Changed("escape-formulas") {
		c.settings.EscapeFormulas = escapes
	}
	c.sql = flags.Args()
	if len(c.sql) > 0 && !isSQL(c.sql[0]) {
		c.database, c.sql = c.sql[0], c.sql[1:]
	}
	for _, format := range output.Formats[1:] {
		if *formats[format] && c.settings.Style.Format != "" {
			return nil, fmt.Errorf("--%s and --%s are two formats; choose one", c.settings.Style.Format, format)
		} else if *formats[format] {
			c.settings.Style.Format = format
		}
	}
	if c.version {
		return &call{version: true, settings: shell.Settings{Style: output.Style{Format: output.List}}}, nil
	}
	for _, arg := range *remotes {
		name, url, _ := strings.Cut(arg, "=")
		if err := shell.Remote(name, url); err != nil {
			return nil, fmt.Errorf("--remote NAME=URL: %w", err)
		}
	}
	for _, arg := range *imports {
		c.imports = append(c.imports, splitImport(arg))
	}
	var stray error
	importFlags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && len(c.imports) == 0 {
			stray = fmt.Errorf("--%s goes with --import; in a script, put it after .import", flag.Name)
		}
	})
	return c, errors.Join(stray, c.importOptions.Check())
}

var (
	startsAsSQL = pattern.Lazy(`(?i)^\s*(--|/\*|\.[a-z]+\s|(select|with|values|insert|update|delete|replace|create|drop|alter|` +
		`pragma|explain|begin|commit|rollback|attach|vacuum|analyze|reindex)([\s(;*'"]|$))`)
	endsAsFile = pattern.Lazy(`(?i)\.(db|db3|sqlite|sqlite3)$`)
)

// isSQL reports whether a first argument is SQL rather than a database. Words
// with spaces count as SQL, so that a slip makes an error and not a file.
func isSQL(arg string) bool {
	if _, err := os.Stat(arg); err == nil || endsAsFile().MatchString(arg) && !strings.HasPrefix(arg, ".open ") {
		return false
	}
	return startsAsSQL().MatchString(arg) || shell.IsCommand(arg) || strings.ContainsAny(arg, " \n;(") && !strings.ContainsAny(arg, `/\`)
}

// splitImport reads FILE[:TABLE], where the file's own name, or its drive, may hold a colon.
func splitImport(arg string) importFile {
	colon := strings.LastIndex(arg, ":")
	isDrive := colon == 1 && filepath.VolumeName(arg) != "" && arg[0] != '-' // -:TABLE is standard input
	if _, err := os.Stat(arg); err == nil || colon < 1 || isDrive || strings.ContainsAny(arg[colon:], `/\`) {
		return importFile{path: arg}
	}
	return importFile{arg[:colon], arg[colon+1:]}
}
