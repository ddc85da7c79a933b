// Package editor reads statements from a terminal, with editing, history and completion.
package editor

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode"

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/sqlite-dtree/sqlite-dtree/cmd/sqlrun/internal/script"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
)

const prompt, continuation = "sql> ", "...> "

// A Completer returns the word at the end of before, and what could replace it.
type Completer func(before, statement string) (word string, choices []string)

// An Editor reads from standard input, which is a terminal.
type Editor struct {
	shell    *readline.Shell // nil where the terminal edits lines itself
	plain    *bufio.Reader
	complete Completer
}

// New makes an editor.
func New(complete Completer) *Editor {
	// On Windows the library loses what is typed with AltGr, such as braces. The console has editing and a history of its own.
	if runtime.GOOS == "windows" || !term.IsTerminal(int(os.Stdout.Fd())) || os.Getenv("TERM") == "dumb" {
		return &Editor{plain: bufio.NewReader(os.Stdin)}
	}
	rl := readline.NewShell(inputrc.WithApp("sqlrun"))
	e := &Editor{shell: rl, complete: complete}
	rl.Prompt.Primary(func() string { return prompt })
	rl.Hint.SetProvider(awaited)
	rl.AcceptMultiline = func(text []rune) bool { return script.Scan(string(text)).IsComplete() }
	rl.SyntaxHighlighter = withRoom
	rl.History.Add("history", openHistory())
	for name, value := range map[string]bool{
		"convert-meta": false, "input-meta": true, "output-meta": true, // for text beyond ASCII
		"enable-bracketed-paste": true,
		"cursor-position-probe":  false, // which drops keys that arrive with its answer; see withRoom
	} {
		rl.Config.Set(name, value)
	}
	rl.Keymap.Register(map[string]func(){"complete-sql": e.completeWord, "self-insert": e.keepingPlace(rl.Keymap.Commands()["self-insert"])})
	for _, keymap := range []string{"emacs", "vi-insert"} {
		rl.Config.Bind(keymap, "\t", "complete-sql", false)
	}
	return e
}

// Read implements shell.Editor.
func (e *Editor) Read() (string, error) {
	if e.shell == nil {
		return e.readPlainly()
	}
	text, err := e.shell.Readline()
	if errors.Is(err, readline.ErrInterrupt) {
		return "", nil
	}
	return text, err
}

func (e *Editor) readPlainly() (text string, err error) {
	for shown := prompt; ; shown = continuation {
		fmt.Fprint(os.Stderr, shown)
		line, err := e.plain.ReadString('\n')
		if err == io.EOF && strings.TrimSpace(text+line) != "" { // half a DELETE must not run
			fmt.Fprintln(os.Stderr, "\nwarning: The input ended before the statement's semicolon, so it was not run.")
		}
		if err != nil {
			return "", err
		}
		if text += line; script.Scan(text).IsComplete() {
			return text, nil
		}
	}
}

// awaited says, on an empty line after Enter, why nothing has run yet.
func awaited(text []rune, _ int) []rune {
	scanned := script.Scan(string(text))
	if scanned.IsComplete() || text[len(text)-1] != '\n' {
		return nil
	}
	hint := "waiting for " + cmp.Or(scanned.OpenQuote(), ";") + " or Ctrl-C"
	if slip := suggest.FullWidth(script.Unquoted(string(text))); slip != "" {
		hint += ": " + slip
	}
	return []rune("(" + hint + ")")
}

// withRoom is the text to draw, after codes that scroll the screen until there
// is room for it and a line below. The library would otherwise have to ask the
// terminal where it is.
func withRoom(text []rune) string {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width == 0 || height < 2 {
		return string(text)
	}
	rows, lines := 0, strings.Split(string(text), "\n")
	for i, line := range lines {
		cells := len(prompt) + uniseg.StringWidth(line)
		rows += 1 + cells/width
		// The library counts on a full line wrapping, but a terminal waits for one more character.
		if cells%width == 0 && i < len(lines)-1 {
			lines[i] += " "
		}
	}
	rows = min(rows, height-1)
	return strings.Repeat("\x1bD", rows) + fmt.Sprintf("\x1b[%dA", rows) + strings.Join(lines, "\n")
}

// keepingPlace mends an insert: the library moves the cursor by a character's
// width, which for Chinese in the middle of a line is one too far.
func (e *Editor) keepingPlace(insert func()) func() {
	return func() {
		line, cursor := e.shell.Line(), e.shell.Cursor()
		after := line.Len() - cursor.Pos()
		insert()
		cursor.Set(line.Len() - after)
	}
}

// completeWord is Tab: it types what all choices share, and lists them if they
// differ. The library's own completion deletes Chinese text.
func (e *Editor) completeWord() {
	line, cursor := e.shell.Line(), e.shell.Cursor()
	before := string((*line)[:cursor.Pos()])
	if strings.TrimSpace(before[strings.LastIndex(before, "\n")+1:]) == "" {
		cursor.InsertAt(' ', ' ')
		return
	}
	word, choices := e.complete(before, string(*line))
	if len(choices) == 0 {
		return
	}
	if typed, shared := len([]rune(word)), sharedStart(choices); len(shared) > typed || len(choices) == 1 {
		start := cursor.Pos() - typed
		line.Cut(start, cursor.Pos())
		cursor.Set(start)
		cursor.InsertAt(shared...)
	}
	const mostListed = 30
	if len(choices) > mostListed {
		choices = append(choices[:mostListed], fmt.Sprintf("(%d more)", len(choices)-mostListed))
	}
	if len(choices) > 1 {
		e.shell.Hint.SetTemporary(strings.Join(choices, "  "))
	}
}

func sharedStart(choices []string) []rune {
	shared := []rune(choices[0])
	for _, choice := range choices[1:] {
		other, n := []rune(choice), 0
		for n < min(len(shared), len(other)) && unicode.ToLower(shared[n]) == unicode.ToLower(other[n]) {
			n++
		}
		shared = shared[:n]
	}
	return shared
}
