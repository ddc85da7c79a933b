package load

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/xuri/excelize/v2"
)

// xlsx writes rows to Sheet1, and lets edit do the rest.
func xlsx(t *testing.T, rows [][]any, edit func(*excelize.File)) string {
	f := excelize.NewFile()
	defer f.Close()
	for i, row := range rows {
		check(t, f.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	if edit != nil {
		edit(f)
	}
	out, err := f.WriteToBuffer()
	check(t, err)
	return out.String()
}

func TestXLSX(t *testing.T) {
	formatted := func(value any, code string, from1904 bool) string {
		return xlsx(t, [][]any{{"a"}, {value}}, func(f *excelize.File) {
			style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &code})
			check(t, err)
			check(t, f.SetCellStyle("Sheet1", "A2", "A2", style))
			check(t, f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
		})
	}
	covered := xlsx(t, [][]any{{"Cover"}}, func(f *excelize.File) {
		_, err := f.NewSheet("Data")
		check(t, err)
		check(t, f.SetSheetRow("Data", "B2", &[]any{"a", "b"}))
		check(t, f.SetSheetRow("Data", "B3", &[]any{1, "x"}))
	})
	formula := xlsx(t, [][]any{{"a"}}, func(f *excelize.File) { check(t, f.SetCellFormula("Sheet1", "A2", "1+1")) })
	runCases(t, []importCase{
		{name: "values", file: xlsx(t, [][]any{{"a", "b", "c", "d"}, {1, "007", 2.5, true}, {nil, " é ", "NA", false}}, nil),
			columns: "a INTEGER, b TEXT, c REAL, d TEXT", rows: "1,'007',2.5,'TRUE'; NULL,'é',NULL,'FALSE'"},
		{name: "title", file: xlsx(t, [][]any{{"Report"}, {}, {"a", "b"}, {1, "é"}, {2, "y"}}, nil), columns: ab, rows: abRows, notes: say("from row 3")},
		{name: "stored, not shown", file: formatted(0.12345, "0%", false), columns: "a REAL", rows: "0.12345"},
		{name: "letters in a unit", file: formatted(3, `0 "days"`, false), columns: "a INTEGER", rows: "3"},
		{name: "date", file: formatted(45306, "dd/mm/yy", false), columns: "a TEXT", rows: "'2024-01-15'"},
		{name: "date from 1904", file: formatted(1, "dd/mm/yy", true), columns: "a TEXT", rows: "'1904-01-02'"},
		{name: "clock", file: formatted(0.75, "h:mm", false), columns: "a TEXT", rows: "'18:00:00'"},
		{name: "duration", file: formatted(1.5, "[h]:mm", false), columns: "a REAL", rows: "1.5"},
		{name: "timestamp", file: xlsx(t, [][]any{{"a"}, {time.Date(2024, 1, 15, 1, 2, 3, 0, time.UTC)}}, nil), columns: "a TEXT", rows: "'2024-01-15 01:02:03'"},
		{name: "cover sheet", file: covered, columns: ab, rows: "1,'x'", notes: say(`"Data" is read`)},
		{name: "sheet by name", file: covered, options: Options{Sheet: "data"}, columns: ab, rows: "1,'x'"},
		{name: "sheet by number", file: covered, options: Options{Sheet: "1"}, columns: "Cover TEXT"},
		{name: "no such sheet", file: covered, options: Options{Sheet: "Dta"}, err: `no sheet "Dta"`},
		{name: "formula without a result", file: formula, err: "cell A2 in row 2: the formula has no stored result"},
		{name: "cut short", file: covered[:len(covered)/2], err: "damaged"},
	})
}

// repacked is a workbook with each part's name and content changed.
func repacked(t *testing.T, book string, change func(name, content string) (string, string)) string {
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	check(t, err)
	var out strings.Builder
	w := zip.NewWriter(&out)
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		check(t, err)
		name, changed := change(file.Name, string(content))
		part, err := w.Create(name)
		check(t, err)
		io.WriteString(part, changed)
	}
	check(t, w.Close())
	return out.String()
}

func TestXLSXAsOtherProgramsWriteIt(t *testing.T) {
	book := xlsx(t, [][]any{{"a", "b"}, {1, "é"}, {2, "y"}}, nil)
	encoded := func(label string, e encoding.Encoding) string {
		return repacked(t, book, func(name, content string) (string, string) {
			content, _ = encoding.ReplaceUnsupported(e.NewEncoder()).String(strings.Replace(content, `"UTF-8"`, `"`+label+`"`, 1))
			return name, content
		})
	}
	runCases(t, []importCase{
		{name: "another folder", columns: ab, rows: abRows, file: repacked(t, book, func(name, content string) (string, string) {
			return strings.Replace(name, "xl/", "book/", 1), strings.ReplaceAll(content, "xl/", "book/")
		})},
		{name: "capitals", columns: ab, rows: abRows, file: repacked(t, book, func(name, content string) (string, string) { return strings.ToUpper(name), content })},
		{name: "Latin-1", columns: ab, rows: abRows, file: encoded("ISO-8859-1", charmap.ISO8859_1)},
		{name: "UTF-16", columns: ab, rows: abRows, file: encoded("UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))},
		{name: "escapes", columns: ab, rows: "1,'😀'; 2,'y'", file: repacked(t, book, func(name, content string) (string, string) {
			return name, strings.Replace(content, "é", "_xD83D__xDE00_", 1)
		})},
	})
}
