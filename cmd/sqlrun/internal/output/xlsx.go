package output

import (
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Workbook gathers results, each on a sheet of its own. No text is ever a formula.
type Workbook struct {
	file   *excelize.File
	sheets int
}

func newWorkbook() *Workbook { return &Workbook{file: excelize.NewFile()} }

// finish writes the workbook, unless the work has failed.
func (w *Workbook) finish(to io.Writer, workErr error) error {
	defer w.file.Close()
	if workErr != nil {
		return workErr
	}
	return w.file.Write(to)
}

type sheet struct {
	writer *excelize.StreamWriter
	rows   int
	err    error
}

func (w *Workbook) newSheet(columns []string, noHeader bool) *sheet {
	w.sheets++
	s, name := &sheet{}, fmt.Sprint("Sheet", w.sheets)
	if _, s.err = w.file.NewSheet(name); s.err == nil {
		s.writer, s.err = w.file.NewStreamWriter(name)
	}
	if !noHeader {
		header := make([]value.Value, len(columns))
		for i, name := range columns {
			header[i] = value.Text(name)
		}
		s.err = s.row(header)
	}
	return s
}

func (s *sheet) row(values []value.Value) error {
	s.rows++
	if s.err != nil {
		return s.err
	} else if s.rows > excelize.TotalRows {
		return fmt.Errorf("a sheet holds at most %d rows; write a .csv file", excelize.TotalRows)
	}
	const mostExact = 999_999_999_999_999 // a spreadsheet keeps 15 digits
	cells := make([]any, len(values))
	for i, v := range values {
		switch {
		case value.IsNull(v):
		case v.Type() == value.IntType && math.Abs(v.Float()) <= mostExact:
			cells[i] = v.Int()
		case v.Type() == value.FloatType && !math.IsInf(v.Float(), 0):
			cells[i] = v.Float()
		case len(utf16.Encode([]rune(exact(v)))) > excelize.TotalCellChars:
			return fmt.Errorf("a cell of a sheet holds at most %d characters, and one in row %d has more; write a .csv file", excelize.TotalCellChars, s.rows)
		case !utf8.ValidString(exact(v)) || strings.ContainsFunc(exact(v), func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }):
			return fmt.Errorf("a sheet cannot hold the control characters or broken bytes of %s in row %d; write a .csv file", value.Describe(v), s.rows)
		default:
			cells[i] = exact(v)
		}
	}
	return s.writer.SetRow(fmt.Sprint("A", s.rows), cells)
}

func (s *sheet) end() error {
	if s.err != nil {
		return s.err
	}
	return s.writer.Flush()
}
