package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A scanner splits delimited text into rows. encoding/csv must either refuse
// the inch mark in 5'11" or let an unclosed quote swallow the file, and knows
// neither a lone CR nor spaces after a quote; real files need all four.
type scanner struct {
	text      io.Reader
	delimiter byte
	isSpaced  bool   // any run of spaces and tabs is one delimiter
	quote     string // as in Options
	buffer    []byte // read but not yet scanned
	space     []byte
	atEnd     bool
	line      int // the number of lines scanned

	row      []value.Value
	unquoted []byte
}

// newScanner takes one character as the delimiter, or spaces.
func newScanner(text io.Reader, delimiter, quote string) *scanner {
	if delimiter == spaces {
		return &scanner{text: text, delimiter: ' ', isSpaced: true, quote: quote}
	}
	return &scanner{text: text, delimiter: delimiter[0], quote: quote}
}

// mostCells is above maxColumns because spreadsheets pad rows to 16,384 cells.
const mostCells = 10 * maxColumns

// errShort means that the row goes on past the buffer.
var errShort = errors.New("the row is incomplete")

// next returns a row, which is valid until the next call, and its first line.
// An empty cell is NULL.
func (s *scanner) next() (row []value.Value, line int, err error) {
	for {
		if len(s.buffer) == 0 && s.atEnd {
			return nil, s.line, io.EOF
		}
		line = s.line + 1
		size, err := s.scanRow()
		if size > maxRowBytes || err == errShort && len(s.buffer) > maxRowBytes {
			return nil, line, fmt.Errorf("line %d: %w; if a quote is not closed, close it, or use --quote none", line, errLongRow)
		} else if err == nil {
			s.line += max(1, countLines(s.buffer[:size]))
			s.buffer = s.buffer[size:]
			return s.row, line, nil
		} else if err != errShort {
			return nil, line, fmt.Errorf("line %d: %w", line+countLines(s.buffer[:size]), err)
		}
		if err := s.fill(); err != nil {
			return nil, line, err
		}
	}
}

func countLines(text []byte) int {
	lines := bytes.Count(text, []byte("\n"))
	if lines == 0 {
		return bytes.Count(text, []byte("\r"))
	}
	return lines
}

func (s *scanner) fill() error {
	if size := max(1<<16, min(2*len(s.buffer), maxRowBytes+1<<16)); size > len(s.space) {
		s.space = make([]byte, size)
	}
	kept := copy(s.space, s.buffer)
	n, err := io.ReadFull(s.text, s.space[kept:])
	s.buffer, s.atEnd = s.space[:kept+n], err == io.EOF || err == io.ErrUnexpectedEOF
	if s.atEnd {
		return nil
	}
	return err
}

// scanRow reads the row at the start of the buffer, and gives its size, or
// the place of the cell that is wrong.
func (s *scanner) scanRow() (int, error) {
	s.row, s.unquoted = s.row[:0], s.unquoted[:0]
	for text, at := s.buffer, 0; ; at++ {
		cell, end, err := s.scanCell(at)
		if err != nil {
			return at, err
		}
		if len(cell.Bytes()) > 0 {
			s.row = append(s.row, cell)
		} else if len(s.row) < mostCells && (!s.isSpaced || value.IsQuoted(cell)) {
			s.row = append(s.row, value.Value{})
		}
		at = end
		switch {
		case len(s.row) > mostCells:
			return 0, errTooManyColumns
		case at+1 >= len(text) && !s.atEnd:
			return 0, errShort
		case at == len(text):
			return at, nil
		case text[at] == '\r' && at+1 < len(text) && text[at+1] == '\n':
			return at + 2, nil
		case text[at] == '\n' || text[at] == '\r':
			return at + 1, nil
		}
	}
}

func (s *scanner) endsCell(c byte) bool {
	return c == s.delimiter || c == '\n' || c == '\r' || c == '\t' && s.isSpaced
}

func (s *scanner) skipSpaces(at int) int {
	for at < len(s.buffer) && (s.buffer[at] == ' ' || s.buffer[at] == '\t') && !s.endsCell(s.buffer[at]) {
		at++
	}
	return at
}

func (s *scanner) scanCell(start int) (cell value.Value, end int, err error) {
	text := s.buffer
	start = s.skipSpaces(start)
	if start < len(text) && text[start] == '"' && s.quote != noQuotes {
		if quoted, end, err := s.scanQuoted(start); err != nil || end >= 0 {
			return value.QuotedText(quoted), end, err
		}
	}
	for end = start; end < len(text) && !s.endsCell(text[end]); {
		end++
	}
	return value.TextBytes(trim(text[start:end])), end, nil
}

// scanQuoted gives the end −1 for a cell that merely starts with a quoted word.
func (s *scanner) scanQuoted(start int) (cell []byte, end int, err error) {
	text, from := s.buffer, len(s.unquoted)
	for at := start + 1; ; at++ {
		n := s.indexSpecial(text[at:])
		if n < 0 && s.atEnd {
			return nil, 0, s.quoteError("a quote is opened and never closed", text[start:])
		} else if n < 0 {
			return nil, 0, errShort
		}
		s.unquoted, at = append(s.unquoted, text[at:at+n]...), at+n+1
		special := text[at-1]
		switch {
		case at < len(text) && (text[at] == '"' || text[at] == special): // "", \" or \\
			s.unquoted = append(s.unquoted, text[at])
			continue
		case special == '\\':
			s.unquoted = append(s.unquoted, special)
			at--
			continue
		}
		end = s.skipSpaces(at)
		if end == len(text) || s.endsCell(text[end]) {
			return s.unquoted[from:], end, nil
		}
		if bytes.ContainsAny(s.unquoted[from:], "\r\n\\"+string(s.delimiter)) {
			return nil, 0, s.quoteError("a quote is not closed where its cell ends", text[start:at])
		}
		return nil, -1, nil
	}
}

// indexSpecial finds the next quote, or the next backslash where that escapes.
func (s *scanner) indexSpecial(text []byte) int {
	if s.quote == backslashQuotes {
		return bytes.IndexAny(text, `"\`)
	}
	return bytes.IndexByte(text, '"')
}

// quoteError names the flag that would read a cell.
func (s *scanner) quoteError(what string, cell []byte) error {
	isEscaped := bytes.Contains(cell, []byte(`\"`))
	switch {
	case isEscaped && s.quote != backslashQuotes:
		return fmt.Errorf(`%s; if a quote inside quotes is written \", use --quote backslash`, what)
	case isEscaped:
		return fmt.Errorf(`%s; if a backslash before a quote is plain text, leave out --quote backslash`, what)
	}
	return fmt.Errorf(`%s; close it and write a quote inside quotes as "", or if quotes are plain text in this file, use --quote none`, what)
}

// hasSwallowedRows reports whether a cell of the last row holds lines that look like rows,
// which a stray quote has joined. Prose has commas, so then most lines must be equally wide.
func (s *scanner) hasSwallowedRows() bool {
	for column, cell := range s.row {
		var widths []int // of each line, with the cells around it
		for line := range bytes.FieldsFuncSeq(cell.Bytes(), func(r rune) bool { return r == '\r' || r == '\n' }) {
			widths = append(widths, 1+bytes.Count(line, []byte{s.delimiter}))
		}
		if len(widths) < 2 || slices.Max(widths) == 1 && len(s.row) == 1 {
			continue
		}
		if s.delimiter == '\t' && slices.Max(widths) > 1 {
			return true
		}
		widths[0] += column
		widths[len(widths)-1] += len(s.row) - 1 - column
		alike := 0
		for _, width := range widths {
			if width == widths[0] && width >= max(2, len(s.row)) {
				alike++
			}
		}
		mayBeAnAddress := len(widths) == 2 && widths[0] == 2
		if 3*alike >= 2*len(widths) && !mayBeAnAddress {
			return true
		}
	}
	return false
}

// trim takes off spaces of every kind, and the marks that editors leave behind.
func trim(cell []byte) []byte {
	if n := len(cell); n == 0 || ' ' < cell[0] && cell[0] < 0x80 && ' ' < cell[n-1] && cell[n-1] < 0x80 {
		return cell
	}
	return bytes.Trim(cell, " \t\u00a0\u3000\u200b\ufeff\x1a\x00")
}
