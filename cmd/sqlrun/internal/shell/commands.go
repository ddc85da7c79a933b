package shell

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/load"
	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/output"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
)

// A command is a dot command.
type command struct {
	usage       string
	least, most int // arguments
	description string
	run         func(sh *Shell, args []string) error
}

func commands() []command {
	return []command{
		{".help [TOPIC]", 0, 1, "this list; or a function, an option, or \"options\"", (*Shell).help},
		{".tables [PATTERN]", 0, 1, "list the tables and views", (*Shell).tables},
		{".schema [PATTERN]", 0, 1, "show the CREATE statements", (*Shell).schema},
		{".models", 0, 0, "list the stored models", (*Shell).models},
		{".tree NAME [DEPTH]", 1, 2, "draw a model's tree", (*Shell).tree},
		{".import FILE [TABLE] …", 1, math.MaxInt, "load a file; takes sqlrun's import flags", (*Shell).importFile},
		{".mode [FORMAT]", 0, 1, "table, csv, tsv, json, jsonl, markdown or list", (*Shell).mode},
		{".output [FILE]", 0, 1, "send results to a file, or back to the screen", (*Shell).output},
		{".once FILE", 1, 1, "send the next result to a file", (*Shell).once},
		{".read FILE", 1, 1, "run a script", func(sh *Shell, args []string) error { return sh.RunFile(args[0]) }},
		{".open [FILE]", 0, 1, "switch to another database, or to a new one in memory", (*Shell).open},
		{".remote NAME URL", 2, 2, "let sources be NAME:TABLE, at postgres://… or sc://…", func(_ *Shell, args []string) error { return Remote(args[0], args[1]) }},
		{".timer on|off", 1, 1, "show how long each statement takes", (*Shell).setTimer},
		{".quit", 0, 0, "leave; so do .exit and Ctrl-D, or on Windows Ctrl-Z", func(*Shell, []string) error { return errQuit }},
	}
}

func (c command) name() string { return strings.Fields(c.usage)[0] }

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name())
	}
	return names
}

// IsCommand reports whether text is the name of a dot command.
func IsCommand(text string) bool { return slices.Contains(commandNames(), text) }

var argument = pattern.Lazy(`"([^"]*)"|'([^']*)'|(\S+)`)

func (sh *Shell) command(line string) error {
	var args []string
	for _, match := range argument().FindAllStringSubmatch(strings.TrimSuffix(line, ";"), -1) {
		args = append(args, match[1]+match[2]+match[3])
	}
	name, args := args[0], args[1:]
	if name == ".exit" || name == ".q" {
		name = ".quit"
	}
	i := slices.Index(commandNames(), name)
	if i < 0 {
		return fmt.Errorf("no command %s; %s", suggest.Quote(name), cmp.Or(suggest.FullWidth(name), suggest.Instead(name, "commands", commandNames())))
	}
	c := commands()[i]
	if len(args) < c.least || len(args) > c.most {
		return fmt.Errorf("write it as %s", c.usage)
	}
	return c.run(sh, args)
}

// arg is argument i, or "" if it was left out.
func arg(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

const tablesQuery = `SELECT iif(schema IN ('main', 'temp'), name, schema || '.' || name) FROM pragma_table_list
	WHERE name NOT LIKE 'sqlite\_%' ESCAPE '\' AND name LIKE ? ORDER BY 1`

func (sh *Shell) tables(args []string) error {
	return sh.sayAll(sh.names(tablesQuery, cmp.Or(arg(args, 0), "%")))
}

func (sh *Shell) schema(args []string) error {
	return sh.sayAll(sh.names(`SELECT sql || ';' FROM (SELECT * FROM main.sqlite_master UNION ALL SELECT * FROM temp.sqlite_master)
		WHERE sql IS NOT NULL AND tbl_name LIKE ?`, cmp.Or(arg(args, 0), "%")))
}

func (sh *Shell) sayAll(lines []string, err error) error {
	if err == nil && len(lines) > 0 {
		err = sh.say(strings.Join(lines, "\n"))
	}
	return sh.finishFile(fromOnce, err)
}

// modelsTable is the table that holds the stored models, or "".
func (sh *Shell) modelsTable() string {
	for _, table := range []string{"main.tree_models", "main.models"} {
		if _, err := sh.names("SELECT label_column FROM " + table + " LIMIT 0"); err == nil {
			return table
		}
	}
	return ""
}

func (sh *Shell) models([]string) error {
	table := sh.modelsTable()
	if table == "" {
		return sh.sayAll([]string{"No models yet. Train one with tree_train(name, source, label)."}, nil)
	}
	return sh.query("SELECT name, version, algorithm, label_column AS label, training_rows AS rows, leaves, " +
		"round(training_score, 3) AS training_score FROM " + table + " ORDER BY name")
}

func (sh *Shell) tree(args []string) error {
	return sh.sayAll(sh.names(`SELECT tree_text(?, '{"max_depth": ' || ? || '}')`, args[0], cmp.Or(arg(args, 1), "null")))
}

func (sh *Shell) importFile(args []string) error {
	var options load.Options
	flags := options.Flags()
	if err := cmp.Or(flags.Parse(args), options.Check()); err != nil {
		return fmt.Errorf(".import: %w; its flags are\n%s", err, strings.TrimRight(FlagUsages(flags), "\n"))
	}
	if flags.NArg() < 1 || flags.NArg() > 2 {
		return errors.New("write it as .import FILE [TABLE]")
	}
	return sh.Import(flags.Arg(0), flags.Arg(1), options)
}

func formatNames() (names []string) {
	for _, format := range output.Formats {
		names = append(names, string(format))
	}
	return names
}

func (sh *Shell) mode(args []string) error {
	if len(args) == 0 {
		return sh.say(string(cmp.Or(sh.Style.Format, output.Table)))
	}
	if !slices.Contains(formatNames(), args[0]) {
		return fmt.Errorf("no format %s; %s", suggest.Quote(args[0]), suggest.Instead(args[0], "formats", formatNames()))
	}
	sh.Style.Format = output.Format(args[0])
	return nil
}

func (sh *Shell) output(args []string) (err error) {
	if err = sh.finishFile(fromOutput, nil); err == nil && len(args) > 0 && args[0] != "stdout" {
		sh.files[fromOutput], err = sh.create(args[0], false)
	}
	return err
}

func (sh *Shell) once(args []string) (err error) {
	sh.finishFile(fromOnce, errors.New("unused"))
	sh.files[fromOnce], err = sh.create(args[0], true)
	return err
}

// open keeps the old database until the new one is known to work.
func (sh *Shell) open(args []string) error {
	db, err := openDatabase(arg(args, 0), sh.ReadOnly)
	if err != nil {
		return err
	}
	db, sh.database = sh.database, db
	return db.close()
}

func (sh *Shell) setTimer(args []string) error {
	if args[0] != "on" && args[0] != "off" {
		return errors.New("write it as .timer on|off")
	}
	sh.timer = args[0] == "on"
	return nil
}
