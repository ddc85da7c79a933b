package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/sqlite-dtree/sqlite-dtree/internal/data"
)

// A scanner splits delimited text into rows. encoding/csv must either refuse
// the inch mark in 5'11" or let an unclosed quote swallow the file, and knows
// neither a lone CR nor spaces after a quote; real files need all four.
type scanner struct {
	text      io.Reader
	delimiter byte
	isSpaced  bool   // any run of spaces and tabs is one delimiter
	buffer    []byte // read but not yet scanned
	space     []byte
	atEnd     bool
	line      int // the number of lines scanned

	row      []data.Value
	unquoted []byte
}

// newScanner takes one character as the delimiter, or spaces.
func newScanner(text io.Reader, delimiter string) *scanner {
	if delimiter == spaces {
		return &scanner{text: text, delimiter: ' ', isSpaced: true}
	}
	return &scanner{text: text, delimiter: delimiter[0]}
}

// mostCells is above maxColumns because spreadsheets pad rows to 16,384 cells.
const mostCells = 10 * maxColumns

// errShort means that the row goes on past the buffer.
var errShort = errors.New("the row is incomplete")

// next returns a row, which is valid until the next call, and its first line.
// An empty cell is NULL.
func (s *scanner) next() (row []data.Value, line int, err error) {
	for {
		if len(s.buffer) == 0 && s.atEnd {
			return nil, s.line, io.EOF
		}
		line = s.line + 1
		size, err := s.scanRow()
		if size > maxRowBytes || err == errShort && len(s.buffer) > maxRowBytes {
			return nil, line, fmt.Errorf("line %d: %w; is a quote not closed?", line, errLongRow)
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
	if s.buffer, s.atEnd = s.space[:kept+n], err == io.EOF || err == io.ErrUnexpectedEOF; s.atEnd {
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
		} else if len(s.row) < mostCells && (!s.isSpaced || data.IsQuoted(cell)) {
			s.row = append(s.row, data.Value{})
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

func (s *scanner) scanCell(start int) (cell data.Value, end int, err error) {
	text := s.buffer
	if start = s.skipSpaces(start); start < len(text) && text[start] == '"' {
		if quoted, end, err := s.scanQuoted(start); err != nil || end >= 0 {
			return data.QuotedText(quoted), end, err
		}
	}
	for end = start; end < len(text) && !s.endsCell(text[end]); {
		end++
	}
	return data.TextBytes(trim(text[start:end])), end, nil
}

// scanQuoted gives the end −1 for a cell that merely starts with a quoted word.
func (s *scanner) scanQuoted(start int) (cell []byte, end int, err error) {
	text, from := s.buffer, len(s.unquoted)
	for at := start + 1; ; at++ {
		n := bytes.IndexByte(text[at:], '"')
		if n < 0 && s.atEnd {
			return nil, 0, errors.New("a quote is opened and never closed; close it, or write it twice inside quotes")
		} else if n < 0 {
			return nil, 0, errShort
		}
		s.unquoted, at = append(s.unquoted, text[at:at+n]...), at+n+1
		if at < len(text) && text[at] == '"' {
			s.unquoted = append(s.unquoted, '"')
			continue
		}
		if end = s.skipSpaces(at); end == len(text) || s.endsCell(text[end]) {
			return s.unquoted[from:], end, nil
		}
		if bytes.ContainsAny(s.unquoted[from:], "\r\n\\"+string(s.delimiter)) {
			return nil, 0, errors.New(`a quote is not closed where its cell ends; close it, and write a quote inside quotes as ""`)
		}
		return nil, -1, nil
	}
}

// trim takes off spaces of every kind, and the marks that editors leave behind.
func trim(cell []byte) []byte {
	if n := len(cell); n == 0 || ' ' < cell[0] && cell[0] < 0x80 && ' ' < cell[n-1] && cell[n-1] < 0x80 {
		return cell
	}
	return bytes.Trim(cell, " \t\u00a0\u3000\u200b\ufeff\x1a\x00")
}
