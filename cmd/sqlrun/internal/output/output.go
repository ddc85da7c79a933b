// Package output prints results: as tables for people, and in formats for programs.
package output

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Format is a way to print results. The zero Format is Table.
type Format string

const (
	Table    Format = "table"
	CSV      Format = "csv"
	TSV      Format = "tsv"
	JSON     Format = "json"
	JSONL    Format = "jsonl"
	Markdown Format = "markdown"
	List     Format = "list"

	// Only a file's extension asks for these.
	XLSX Format = "xlsx"
	HTML Format = "html"
	ONNX Format = "onnx"
)

// Formats lists those that can be chosen, the default first.
var Formats = []Format{Table, CSV, TSV, JSON, JSONL, Markdown, List}

// Description says what a format is.
func (f Format) Description() string {
	return map[Format]string{
		CSV: "comma-separated values", TSV: "tab-separated values", JSON: "a JSON array of objects",
		JSONL: "a JSON object on each line", Markdown: "a Markdown table", List: "a|b with no header, as sqlite3 does",
	}[f]
}

// FormatOf is the format that a file's extension asks for, or "".
func FormatOf(path string) (Format, error) {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".csv", ".tsv", ".json", ".jsonl", ".markdown", ".xlsx", ".html", ".onnx":
		return Format(extension[1:]), nil
	case ".ndjson":
		return JSONL, nil
	case ".htm":
		return HTML, nil
	case ".md":
		return Markdown, nil
	case ".xls", ".parquet", ".gz", ".png", ".pdf", ".db", ".sqlite", ".sqlite3":
		return "", fmt.Errorf("cannot write a %s file; use .csv, .tsv, .json, .jsonl, .xlsx, .html or .md, or .svg for a picture", extension)
	}
	return "", nil
}

// A Style is the user's wishes for output.
type Style struct {
	Format         Format
	NoHeader       bool
	EscapeFormulas bool
	Workbook       *Workbook // for XLSX
}

// A screen is what output is going to.
type screen struct {
	*bufio.Writer
	Style
	width      int // of a terminal; 0 for anything else
	colour     bool
	hasContent bool // the file has an earlier result
}

// A printer prints one result. It must not keep a row.
type printer interface {
	row(values []value.Value) error
	end() error
}

// Print prints all of a source's rows. It calls beforeOutput before it writes.
func Print(file *os.File, style Style, rows stream.Source, beforeOutput func()) error {
	s := screen{Writer: bufio.NewWriterSize(noticing{file, beforeOutput}, 1<<16), Style: style, width: Width(file)}
	s.colour = s.width > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	if info, err := file.Stat(); style.Format == ONNX && err == nil {
		s.hasContent = info.Size() > 0
	}
	var p printer
	for {
		row, err := rows.Next()
		if err != nil && err != io.EOF {
			s.Flush()
			return err
		}
		// Only now are the columns certain, as the first step may compile the statement again.
		if p == nil && len(rows.Columns()) == 0 && err == io.EOF {
			return nil
		} else if p == nil {
			p = s.newPrinter(rows.Columns())
		}
		if err == io.EOF {
			if err := p.end(); err != nil {
				return err
			}
			return s.Flush()
		}
		if err := p.row(row); err != nil {
			return err
		}
	}
}

type noticing struct {
	io.Writer
	notice func()
}

func (n noticing) Write(b []byte) (int, error) {
	n.notice()
	return n.Writer.Write(b)
}

func (s screen) newPrinter(columns []string) printer {
	switch s.Format {
	case CSV:
		return newDelimited(s, columns, ",")
	case TSV:
		return newDelimited(s, columns, "\t")
	case JSON, JSONL:
		return newObjects(s, columns)
	case Markdown:
		return newMarkdown(s, columns)
	case XLSX:
		return s.Workbook.newSheet(columns, s.NoHeader)
	case HTML:
		return &page{screen: s, columns: columns}
	case ONNX:
		return &binary{screen: s, isWritten: s.hasContent}
	case List:
		return list{s}
	}
	return &table{screen: s, columns: columns}
}

// Width is the columns of a terminal, and 0 for any other file.
func Width(file *os.File) int {
	if !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// Harmless escapes the control characters of text, but for line ends and tabs.
func Harmless(text string) string {
	var out strings.Builder
	for text != "" {
		end := strings.IndexAny(text, "\n\t")
		if end < 0 {
			return out.String() + sqltext.Visible(text)
		}
		out.WriteString(sqltext.Visible(text[:end]) + text[end:end+1])
		text = text[end+1:]
	}
	return out.String()
}

// safe is text that cannot steer the terminal, if this is one.
func (s screen) safe(text string) string {
	if s.width > 0 {
		return Harmless(text)
	}
	return text
}

// exact is a value with every digit, and nothing for NULL.
func exact(v value.Value) string {
	switch {
	case value.IsNull(v):
		return ""
	case math.IsInf(v.Float(), 0):
		return strings.Replace(v.String(), "9e999", "Inf", 1)
	}
	return v.String()
}
