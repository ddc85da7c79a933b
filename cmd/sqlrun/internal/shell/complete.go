package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/script"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
)

// Complete returns the word at the end of before, and what could take its
// place. The whole statement tells which tables' columns to offer.
func (sh *Shell) Complete(before, statement string) (word string, choices []string) {
	if strings.HasPrefix(before, ".") {
		word = before[strings.LastIndex(before, " ")+1:]
		return word, matching(word, sh.commandChoices(strings.Fields(before)[0], word == before, word))
	}
	if quote := script.Scan(before).OpenQuote(); quote == "'" || quote == `"` {
		word = before[strings.LastIndexAny(before, `'"`)+1:]
		for _, name := range matching(word, slices.Concat(sh.modelNames(), sh.tableNames(), sh.columnNames(statement))) {
			choices = append(choices, strings.ReplaceAll(name, quote, quote+quote))
		}
		return word, choices
	}
	start := len(before)
	for start > 0 && script.IsWordByte(before[start-1]) {
		start--
	}
	word = before[start:]
	for _, name := range matching(word, append(sh.tableNames(), sh.columnNames(statement)...)) {
		choices = append(choices, sqltext.Name(name))
	}
	if word == "" || strings.HasSuffix(before[:start], ".") {
		return word, choices
	}
	for _, keyword := range matching(word, sqltext.Keywords) {
		if word == strings.ToLower(word) {
			keyword = strings.ToLower(keyword)
		}
		choices = append(choices, keyword)
	}
	builtIn, _ := sh.names("SELECT name FROM pragma_function_list")
	for _, name := range matching(word, append(builtIn, functionNames()...)) {
		choices = append(choices, name+"(")
	}
	return word, choices
}

func (sh *Shell) commandChoices(command string, isFirstWord bool, word string) []string {
	switch {
	case isFirstWord:
		return commandNames()
	case command == ".help":
		return helpTopics()
	case command == ".tree":
		return sh.modelNames()
	case command == ".mode":
		return formatNames()
	case command == ".schema" || command == ".tables":
		return sh.tableNames()
	}
	folder, _ := filepath.Split(word)
	entries, _ := os.ReadDir(filepath.Clean(folder))
	var paths []string
	for _, entry := range entries {
		if path := folder + entry.Name(); entry.IsDir() {
			paths = append(paths, path+string(filepath.Separator))
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}

// matching is the names that start with word in any case, sorted. One that
// holds a control character is left out, as it could steer the terminal.
func matching(word string, names []string) []string {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !strings.HasPrefix(strings.ToLower(name), strings.ToLower(word)) || sqltext.Visible(name) != name
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// What cannot be listed is simply not offered, so these drop their errors.

func (sh *Shell) tableNames() []string {
	names, _ := sh.names(tablesQuery, "%")
	return names
}

func (sh *Shell) modelNames() []string {
	names, _ := sh.names("SELECT name FROM " + sh.modelsTable())
	return names
}

// columnNames lists the columns of the tables that a statement names, or of all.
func (sh *Shell) columnNames(statement string) (columns []string) {
	tables := sh.tableNames()
	if named := slices.DeleteFunc(slices.Clone(tables), func(table string) bool {
		return !strings.Contains(strings.ToLower(statement), strings.ToLower(table))
	}); len(named) > 0 {
		tables = named
	}
	for _, table := range tables {
		names, _ := sh.names("SELECT name FROM pragma_table_info(?)", table[strings.LastIndex(table, ".")+1:])
		columns = append(columns, names...)
	}
	return columns
}
