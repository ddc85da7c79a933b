package load

import (
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

const ab, abRows = "a INTEGER, b TEXT", "1,'é'; 2,'y'"

func TestEncodings(t *testing.T) {
	saved := func(e encoding.Encoding, text string) string {
		file, _ := e.NewEncoder().String(text) // a wrong file fails its case
		return file
	}
	const utf16 = "a\x00\n\x00\xe9\x00\n\x00"
	runCases(t, []importCase{
		{name: "UTF-8", file: "a,b\n1,é\n2,y", columns: ab, rows: abRows},
		{name: "BOM and CRLF", file: "\ufeffa,b\r\n1,é\r\n2,y\r\n", columns: ab, rows: abRows},
		{name: "CR", file: "a,b\r1,é\r2,y\r", columns: ab, rows: abRows},
		{name: "UTF-16LE", file: "\xff\xfe" + utf16, columns: "a TEXT", rows: "'é'"},
		{name: "UTF-16BE", file: "\xfe\xff\x00a\x00\n\x00\xe9", columns: "a TEXT", rows: "'é'"},
		{name: "UTF-16 without BOM", file: utf16, columns: "a TEXT", rows: "'é'"},
		{name: "GBK", file: saved(simplifiedchinese.GBK, "成绩\n这次考得很好\n"), columns: "成绩 TEXT", rows: "'这次考得很好'", notes: say("GB18030")},
		{name: "Shift JIS", file: saved(japanese.ShiftJIS, "感想\n配達が遅くて、箱もつぶれていました\n"), columns: "感想 TEXT", rows: "'配達が遅くて、箱もつぶれていました'", notes: say("Shift JIS")},
		{name: "Big5", file: saved(traditionalchinese.Big5, "店\n這家店的東西很好吃\n"), columns: "店 TEXT", rows: "'這家店的東西很好吃'", notes: say("Big5")},
		{name: "Windows-1251", file: saved(charmap.Windows1251, "город\nСанкт-Петербург и Новосибирск\n"), columns: "город TEXT", rows: "'Санкт-Петербург и Новосибирск'", notes: say("Windows 1251")},
		{name: "in doubt", file: saved(charmap.Windows1250, "miasto\nŁódź\nGdańsk\nWrocław\n"), err: "--encoding"},
		{name: "Windows-1252", file: "a,b\n1,\xe9\n2,y\n", columns: ab, rows: abRows, notes: say("Windows 1252")},
		{name: "named", file: "a\n\xc4\xe0\n", options: Options{Encoding: "windows-1251"}, columns: "a TEXT", rows: "'Да'"},
		{name: "named wrongly", file: "a\r\nb\r\n\xe9\r\n", options: Options{Encoding: "utf-8"}, err: "line 3 is not valid UTF-8"},
		{name: "mixed", file: "a\n\xe9\né\n", err: "line 3 is UTF-8, but line 2 is not"},
		{name: "mixed with CR", file: "a\r\xe9\ré\r", err: "line 3 is UTF-8, but line 2 is not"},
		{name: "NUL as padding", file: "a,b\n1,é\x00\n2,y\n", columns: ab, rows: abRows},
		{name: "NUL in Windows-1252", file: "a,b\n1,\xe9\x00\n2,y\n", columns: ab, rows: abRows, notes: say("Windows 1252")},
		{name: "one NUL is not UTF-16", file: "a\nx\x00\n", columns: "a TEXT", rows: "'x'"},
	})
}

func TestDelimitersAndQuotes(t *testing.T) {
	runCases(t, []importCase{
		{name: "semicolon", file: "a;b\n1;é\n2;y\n", columns: ab, rows: abRows},
		{name: "tab", file: "a\tb\n1\té\n2\ty\n", columns: ab, rows: abRows},
		{name: "bar", file: "a|b\n1|é\n2|y\n", columns: ab, rows: abRows},
		{name: "sep line", file: "sep=:\na:b\n1:é\n2:y\n", columns: ab, rows: abRows},
		{name: "named", file: "a:b\n1:é\n2:y\n", options: Options{Delimiter: ":"}, columns: ab, rows: abRows},
		{name: "semicolons in cells", file: "a,b\n1,x;y\n2,z;w\n", columns: ab, rows: "1,'x;y'; 2,'z;w'"},
		{name: "quotes", file: "a,b\n1, \"x,\"\"y\"\"\nz\" \n2,5'11\"\n3,\"Big\" Al\n", columns: ab, rows: "1,'x,\"y\"\nz'; 2,'5'11\"'; 3,'\"Big\" Al'"},
		{name: "too many cells", file: "a,b\n1,\"x\ny\"\n2,y,z\n3,w\n", err: "line 4 has 3 cells, but the table has 2"},
		{name: "too many below a sep line", file: "sep=;\na;b\n1;2;3\n", err: "line 3 has 3 cells"},
		{name: "stray comma in one column", file: "name\nAnn\nSmith, Bob\nCy\n", err: "line 3 has 2 cells"},
		{name: "unclosed quote", file: "a,b\n1,\"x\n2,y\n", err: "line 2: a quote is opened and never closed"},
		{name: "unclosed before another", file: "a,b\n1,\"x\n2,\"y\"\n", err: "line 2: a quote is not closed"},
		{name: "unclosed late in a row", file: "a,b\n\"1\n1\",\"x\n2,y\n", err: "line 3: a quote"},
	})
}

func TestLayout(t *testing.T) {
	runCases(t, []importCase{
		{name: "titles", file: "Report\nMay\n\na,b\n1,é\n2,y\n", columns: ab, rows: abRows, notes: say("from line 4")},
		{name: "padded title", file: "Report,\n,\na,b\n1,é\n2,y\n", columns: ab, rows: abRows, notes: say("from line 3")},
		{name: "title with a comma", file: "Report, May\n\na,b,c\n1,2,3\n", columns: "a INTEGER, b INTEGER, c INTEGER", rows: "1,2,3", notes: say("from line 3")},
		{name: "comment", file: "# one, two, three\na,b\n1,é\n2,y\n", columns: ab, rows: abRows, notes: say("from line 2")},
		{name: "hash in the header", file: "#a,b\n1\n2,y\n", columns: "#a INTEGER, b TEXT", rows: "1,NULL; 2,'y'", notes: say("missing from 1 row, the first on line 2")},
		{name: "blanks and spaces", file: "\n a , b ,,\n\n 1 ,\u00a0é,,\n,,,\n2,y ,,\n", columns: ab, rows: abRows},
		{name: "Markdown fence", file: "```csv\na,b\n1,é\n2,y\n```\n", columns: ab, rows: abRows},
		{name: "joined files", file: "a,b\n1,é\n\ufeffa,b\n2,y\n", columns: ab, rows: abRows, notes: say("skipped: 1 row, the first in line 3")},
		{name: "total", file: "a;b\nx;1,5\ny;2\nTotal:;3,5\nConfidential\n", columns: "a TEXT, b REAL", rows: "'x',1.5; 'y',2.0", notes: say("line 4 on are skipped", "missing")},
		{name: "total without a label", file: "a,b\nx,1\ny,2\n,4\nz,1\n,8\n", columns: "a TEXT, b INTEGER", rows: "'x',1; 'y',2; NULL,4; 'z',1", notes: say("line 6 on are skipped")},
		{name: "a total that is kept", file: "a,b\nx,1\ny,2\nTotal,3\n", options: Options{KeepTotal: true}, columns: "a TEXT, b INTEGER", rows: "'x',1; 'y',2; 'Total',3"},
		{name: "a sum by chance", file: "a,b\nx,1\ny,1\nTotal Energies,2\n", columns: "a TEXT, b INTEGER", rows: "'x',1; 'y',1; 'Total Energies',2"},
		{name: "a firm called Total", file: "a,b\nTotal,2\nShell,1\nTotal,5\n", columns: "a TEXT, b INTEGER", rows: "'Total',2; 'Shell',1; 'Total',5", notes: say("not plainly", "first in line 2")},
		{name: "a title and a header", file: "Sales in May\n\nregion,amount\n", err: "no rows"},
		{name: "names", file: "a,A,,a_2\n1,2,3,4\n", columns: "a INTEGER, A_3 INTEGER, column3 INTEGER, a_2 INTEGER", rows: "1,2,3,4", notes: say("Column 2 repeats", "Column 3 has no name")},
		{name: "index without a name", file: ",b\n0,x\n1,y\n", columns: "column1 INTEGER, b TEXT", rows: "0,'x'; 1,'y'", notes: say("Column 1 has no name")},
		{name: "no header", file: "1,2\n1,2\n", columns: "1 INTEGER, 2 INTEGER", rows: "1,2", notes: say("looks like data")},
		{name: "only a header", file: "a,b\n", columns: "a TEXT, b TEXT"},
	})
}
