package load

import (
	"fmt"
	"testing"
	"time"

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
