package shell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/load"
	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/output"
	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/script"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext"
)

// allFunctions are the library's, and the shell's own.
func allFunctions() []sqlext.Function { return append(sqlext.Functions(), readFileHelp) }

// allOptions are those of every learner, and the one that only tree_train has.
func allOptions() []options.Option {
	return append(options.Table(), options.Option{Key: "fetch", Help: "what may come from a remote source: the rows (auto or all), or none (only counts)"})
}

func functionNames() (names []string) {
	for _, f := range allFunctions() {
		names = append(names, f.Name)
	}
	return names
}

func (sh *Shell) help(args []string) error {
	to, _ := sh.out()
	width := output.Width(to)
	if len(args) == 0 {
		return sh.sayAll(overview(width), nil)
	}
	name := strings.ToLower(strings.TrimRight(args[0], "()"))
	if i := slices.Index(commandNames(), "."+strings.TrimPrefix(name, ".")); i >= 0 {
		lines := []string{commands()[i].usage, "  " + commands()[i].description}
		if commands()[i].name() == ".import" {
			lines = append(lines, strings.TrimRight(FlagUsages(new(load.Options).Flags()), "\n"))
		}
		return sh.sayAll(lines, nil)
	}
	if lines := optionHelp(name, width); lines != nil {
		return sh.sayAll(lines, nil)
	}
	i := slices.Index(functionNames(), name)
	if i < 0 {
		return fmt.Errorf("no help on %s; %s", suggest.Quote(name), suggest.Instead(name, "topics", helpTopics()))
	}
	f := allFunctions()[i]
	lines := []string{f.Signature, output.Paragraph(f.Description, "  ", width)}
	if f.Columns != "" {
		lines = append(lines, output.Paragraph("Use it in FROM. Columns: "+f.Columns, "  ", width))
	}
	return sh.sayAll(append(lines, "Example:", "  "+f.Example+";"), nil)
}

func helpTopics() []string {
	topics := append([]string{"options"}, functionNames()...)
	for _, option := range allOptions() {
		topics = append(topics, option.Key)
	}
	return topics
}

// optionHelp describes the training option of that name, or all for "options".
func optionHelp(topic string, width int) (lines []string) {
	const indent = "                "
	if topic == "options" {
		lines = []string{output.Paragraph(`Training options are a JSON object, such as '{"max_depth": 3}':`, "", width)}
	}
	for _, option := range allOptions() {
		if topic == "options" || topic == option.Key {
			lines = append(lines, option.Key+output.Paragraph(option.Help, indent, width)[len(option.Key):])
		}
	}
	return lines
}

// FlagUsages lists flags, without the [=true|false] that pflag puts after each switch.
func FlagUsages(flags *pflag.FlagSet) string {
	const values = "[=true|false]"
	return strings.ReplaceAll(flags.FlagUsagesWrapped(80), values, strings.Repeat(" ", len(values)))
}

func overview(width int) (lines []string) {
	for _, c := range commands() {
		lines = append(lines, fmt.Sprintf("%-24s %s", c.usage, c.description))
	}
	lines = append(lines, "")
	functions := allFunctions()
	for len(functions) > 0 {
		family := functions[0].Family
		var names []string
		for ; len(functions) > 0 && functions[0].Family == family; functions = functions[1:] {
			names = append(names, functions[0].Name)
		}
		const indent = "          "
		lines = append(lines, family+output.Paragraph(strings.Join(names, " "), indent, width)[len(family):])
	}
	return lines
}

// advise adds the nearest known name to SQLite's complaint about an unknown one.
func (sh *Shell) advise(sql string, err error) error {
	if hint := suggest.FullWidth(script.Unquoted(sql)); hint != "" {
		return fmt.Errorf("%w; %s", err, hint)
	}
	for complaint, known := range map[string]func() []string{
		"no such function: ": functionNames,
		"no such table: ":    func() []string { return append(sh.tableNames(), functionNames()...) },
		"no such column: ":   func() []string { return sh.columnNames("") },
	} {
		name, found := strings.CutPrefix(err.Error(), complaint)
		if !found {
			continue
		}
		near, isNear := suggest.Nearest(name, known())
		functions := allFunctions()
		switch i := slices.Index(functionNames(), near); {
		case isNear && near != name:
			return fmt.Errorf("%w; did you mean %s?", err, suggest.Quote(near))
		case i >= 0 && functions[i].Columns != "":
			return fmt.Errorf("%w; it gives rows, so write SELECT * FROM %s", err, functions[i].Signature)
		case i >= 0:
			return fmt.Errorf("%w; it gives one value, so write SELECT %s", err, functions[i].Signature)
		}
	}
	return err
}
