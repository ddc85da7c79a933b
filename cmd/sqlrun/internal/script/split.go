// Package script splits text into SQL statements and dot commands.
package script

import (
	"slices"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
)

// A Piece is one statement or dot command, and the line that it starts on.
type Piece struct {
	Text string
	Line int
}

// IsCommand reports whether the piece is a dot command.
func (p Piece) IsCommand() bool { return strings.HasPrefix(p.Text, ".") }

// A Splitter is fed a line at a time. A semicolon ends a statement, except in
// a string, a quoted name, a comment or the body of a trigger.
type Splitter struct {
	line    int
	pending strings.Builder
	start   int    // the line of pending
	closer  string // what ends the string or comment that is open
	state   state
}

// A state is what the statement's words so far say about its semicolons.
type state uint8

const (
	between state = iota
	ordinary
	afterExplain
	afterCreate
	inTrigger
	afterSemicolon // in a trigger
	afterEnd       // of a trigger
)

func (s state) after(token string) state {
	is := func(word string) bool { return strings.EqualFold(token, word) }
	switch {
	case token == ";" && (s == inTrigger || s == afterSemicolon):
		return afterSemicolon
	case token == ";":
		return between
	case s == afterSemicolon && is("END"):
		return afterEnd
	case s >= inTrigger, s == afterCreate && is("TRIGGER"):
		return inTrigger
	case (s == between || s == afterExplain) && is("CREATE"), s == afterCreate && (is("TEMP") || is("TEMPORARY")):
		return afterCreate
	case s == between && is("EXPLAIN"), s == afterExplain && !slices.ContainsFunc([]string{"EXPLAIN", "TEMP", "TEMPORARY", "TRIGGER", "END"}, is):
		return afterExplain
	}
	return ordinary
}

// Feed takes the next line, with its line end, and returns the pieces it completes.
func (s *Splitter) Feed(line string) (pieces []Piece) {
	s.line++
	if trimmed := strings.TrimSpace(line); s.IsComplete() && strings.HasPrefix(trimmed, ".") {
		return []Piece{{trimmed, s.line}}
	}
	for line != "" {
		token, significant := s.token(line)
		line = line[len(token):]
		if significant && s.state == between {
			s.start = s.line
		}
		if significant || s.state != between {
			s.pending.WriteString(token)
		}
		if !significant {
			continue
		}
		s.state = s.state.after(token)
		if s.state == between {
			pieces = append(pieces, s.Flush()...)
		}
	}
	return pieces
}

// token cuts the next token off text. Spaces and comments are not significant.
func (s *Splitter) token(text string) (token string, significant bool) {
	opened := 0
	if s.closer == "" {
		switch c := text[0]; {
		case strings.IndexByte(" \t\r\n\f", c) >= 0:
			return text[:1], false
		case strings.HasPrefix(text, "--"):
			return text, false
		case strings.HasPrefix(text, "/*"):
			s.closer, opened = "*/", 2
		case c == '[':
			s.closer, opened = "]", 1
		case c == '\'' || c == '"' || c == '`':
			s.closer, opened = text[:1], 1
		default:
			end := 1
			for IsWordByte(c) && end < len(text) && IsWordByte(text[end]) {
				end++
			}
			return text[:end], true
		}
	}
	significant = opened == 1
	if i := strings.Index(text[opened:], s.closer); i >= 0 {
		text, s.closer = text[:opened+i+len(s.closer)], ""
	}
	return text, significant
}

// IsWordByte reports whether c can be part of a name or a keyword.
func IsWordByte(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// IsComplete reports whether nothing is waiting for more lines.
func (s *Splitter) IsComplete() bool { return s.state == between && s.closer == "" }

// OpenQuote is the quote that is waiting to be closed, or "".
func (s *Splitter) OpenQuote() string { return s.closer }

// Flush returns a last statement that lacks its semicolon.
func (s *Splitter) Flush() []Piece {
	text := strings.TrimRight(s.pending.String(), " \t\r\n\f")
	s.pending.Reset()
	s.state, s.closer = between, ""
	if text == "" || text == ";" {
		return nil
	}
	return []Piece{{text, s.start}}
}

// Scan feeds all of text to a new splitter, to ask how it ends.
func Scan(text string) *Splitter {
	s := &Splitter{}
	for line := range strings.Lines(text) {
		s.Feed(line)
	}
	return s
}

var quotedOrComment = pattern.Lazy(`(?s)'[^']*'|"[^"]*"|` + "`[^`]*`" + `|\[[^\]]*\]|--[^\n]*|/\*.*?\*/`)

// Unquoted is SQL without its texts, quoted names and comments.
func Unquoted(sql string) string { return quotedOrComment().ReplaceAllString(sql, " ") }
