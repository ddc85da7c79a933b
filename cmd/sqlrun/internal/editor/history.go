package editor

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
)

// A history is past statements, one quoted string to a line of its file. The
// library's own file is lost to any entry over 64 KB. It implements
// readline.History, and works without its file if that cannot be used.
type history struct {
	path    string
	entries []string
}

const (
	keptEntries  = 2000
	largestEntry = 1 << 20
)

func openHistory() *history {
	h := &history{}
	if home, err := os.UserHomeDir(); err == nil {
		h.path = filepath.Join(home, ".sqlrun_history")
	}
	text, _ := os.ReadFile(h.path)
	lines := strings.Split(string(text), "\n")
	if len(lines) > 2*keptEntries {
		lines = lines[len(lines)-keptEntries:]
		if draft := h.path + ".draft"; os.WriteFile(draft, []byte(strings.Join(lines, "\n")), 0o600) == nil {
			os.Rename(draft, h.path)
		}
	}
	for _, line := range lines {
		if entry, err := strconv.Unquote(line); err == nil {
			h.entries = append(h.entries, entry)
		}
	}
	return h
}

func (h *history) Write(entry string) (int, error) {
	entry = remote.Redact(entry)
	h.entries = append(h.entries, strings.TrimSpace(entry))
	if len(entry) > largestEntry {
		return h.Len(), nil
	}
	if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		file.WriteString(strconv.Quote(strings.TrimSpace(entry)) + "\n")
		file.Close()
	}
	return h.Len(), nil
}

func (h *history) GetLine(i int) (string, error) {
	if i < 0 || i >= h.Len() {
		return "", errors.New("no such history entry")
	}
	return h.entries[i], nil
}

func (h *history) Len() int  { return len(h.entries) }
func (h *history) Dump() any { return h.entries }
