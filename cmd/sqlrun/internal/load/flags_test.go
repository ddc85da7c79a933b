package load

import (
	"compress/gzip"
	"io"
	"strings"
	"testing"
)

func TestHeader(t *testing.T) {
	const headless, numbered = "1,é\n2,y\n", "column1 INTEGER, column2 TEXT"
	runCases(t, []importCase{
		{name: "numbers", file: headless, columns: "1 INTEGER, é TEXT", rows: "2,'y'", notes: say("--header none")},
		{name: "words that recur", file: "p,x\ne,x\np,b\n", columns: "p TEXT, x TEXT", rows: "'e','x'; 'p','b'", notes: say("--header none")},
		{name: "none", file: headless, options: Options{Header: "none"}, columns: numbered, rows: abRows},
		{name: "none, below a comment", file: "# by hand\n" + headless, options: Options{Header: "none"}, columns: numbered, rows: abRows, notes: say("skipped")},
		{name: "none, in a sheet", file: xlsx(t, [][]any{{1, "é"}, {2, "y"}}, nil), options: Options{Header: "none"}, columns: numbered, rows: abRows},
		{name: "names", file: headless, options: Options{Columns: say("a", "b")}, columns: ab, rows: abRows},
		{name: "too few names", file: headless, options: Options{Columns: say("a")}, err: "1 name, but the file has 2 columns"},
		{name: "a line", file: "x,y\n\na,b\n" + headless, options: Options{Header: "3"}, columns: ab, rows: abRows},
		{name: "a line, renamed", file: "x,y\n" + headless, options: Options{Header: "1", Columns: say("a", "b")}, columns: ab, rows: abRows},
		{name: "an empty line", file: "x,y\n\na,b\n", options: Options{Header: "2"}, err: "line 2, which is empty"},
		{name: "JSON", file: `[{"a": 1}]`, options: Options{Header: "none"}, err: "names its columns itself"},
	})
}

func TestQuote(t *testing.T) {
	const titles, escaped = "a\tb\n1\t\"Blue\n2\tGreen\n3\tend\"\n", `a,b` + "\n" + `1,"say \"x\", C:\dir\\"` + "\n"
	none, backslash := Options{Quote: "none"}, Options{Quote: "backslash"}
	runCases(t, []importCase{
		{name: "swallowed rows", file: titles, err: "lines 2 to 4"},
		{name: "quotes that are meant", file: titles, options: Options{Quote: "double"}, columns: ab, rows: "1,'Blue\n2\tGreen\n3\tend'"},
		{name: "from one column to another", file: "a,b,c\n1,\"x,y\n2,z,w\"\n", err: "--quote none"},
		{name: "a ragged line", file: "a\tb\tc\n1\t\"x\ty\n2\tz\n3\tv\"\tw\n", err: "--quote none"},
		{name: "an honest line break", file: "a,b\n1,\"x, y\nz\"\n", columns: ab, rows: "1,'x, y\nz'"},
		{name: "an address", file: "a,b\n1,\"1 Main St\nAustin, TX\"\n", columns: ab, rows: "1,'1 Main St\nAustin, TX'"},
		{name: "a backslash before a delimiter", file: "a,b,c\n" + `1,"5\",x",k` + "\n", err: "--quote backslash"},
		{name: "none", file: titles, options: none, columns: ab, rows: `1,'"Blue'; 2,'Green'; 3,'end"'`},
		{name: "never closed", file: "a\tb\n1\t\"Blue\n2\tGreen\n", err: "--quote none"},
		{name: "backslashes", file: escaped, options: backslash, columns: ab, rows: `1,'say "x", C:\dir\'`},
		{name: "backslashes, unasked", file: escaped, err: "--quote backslash"},
		{name: "a path under backslashes", file: "a,b\n1,\"C:\\\"\n", options: backslash, err: "leave out --quote"},
		{name: "JSON", file: `[{"a": 1}]`, options: none, err: "--quote is for delimited text"},
	})
}

func TestSpaces(t *testing.T) {
	runCases(t, []importCase{
		{name: "aligned", file: "  a    b \r\n  1    é\r\n\r\n  2\ty\r\n", columns: ab, rows: abRows},
		{name: "no-break spaces", file: "a\u00a0\u00a0b\n1\u00a0\u00a0é\n2\u00a0\u00a0y\n", columns: ab, rows: abRows},
		{name: "numbers", file: "a b\n1 2.5\n3 NA\n", columns: "a INTEGER, b REAL", rows: "1,2.5; 3,NULL"},
		{name: "row names", file: "\"a\" \"b\"\n\"r 1\" 1 \"x, y\"\n\"r 2\" 2 \"\"\n", columns: "column1 TEXT, " + ab, rows: "'r 1',1,'x, y'; 'r 2',2,NULL", notes: say("column1")},
		{name: "row names and tabs", file: "\"a\"\t\"b\"\n\"r\"\t1\t\"é\"\n", columns: "column1 TEXT, " + ab, rows: "'r',1,'é'", notes: say("column1")},
		{name: "people", file: "full name\nAda Lovelace\nAlan Turing\n", columns: "full name TEXT", rows: "'Ada Lovelace'; 'Alan Turing'"},
		{name: "missions", file: "name\nApollo 11\nLuna 2\n", columns: "name TEXT", rows: "'Apollo 11'; 'Luna 2'"},
		{name: "thousands", file: "unit price\n1 200\n3 400\n", columns: "unit price INTEGER", rows: "1200; 3400", notes: say("thousands")},
		{name: "in doubt", file: "a b\n1 é\n2 y\n", columns: "a b TEXT", rows: "'1 é'; '2 y'", notes: say("--delimiter space")},
		{name: "asked for", file: "a b\n1 é\n2 y\n", options: Options{Delimiter: "space"}, columns: ab, rows: abRows},
		{name: "a gap", file: "a b\n1 é\n2\n", options: Options{Delimiter: "space"}, err: "line 3 has 1 cells"},
	})
}

func TestNumberAndText(t *testing.T) {
	number, text := Options{Numbers: say("A")}, Options{Texts: say("a")}
	runCases(t, []importCase{
		{name: "money", file: "a;b\n$1,200.50;x\n($3);x\n-$4;x\n$-5;x\n6-;x\nNA;x\n007;x\n", options: number,
			columns: "a REAL, b TEXT", rows: "1200.5,'x'; -3.0,'x'; -4.0,'x'; -5.0,'x'; -6.0,'x'; NULL,'x'; 7.0,'x'"},
		{name: "euros", file: "a;b\n1.200,50 €;x\n3 €;x\n", options: number, columns: "a REAL, b TEXT", rows: "1200.5,'x'; 3.0,'x'"},
		{name: "percent", file: "a\n8.2%\n100 %\n", options: number, columns: "a REAL", rows: "0.082; 1.0"},
		{name: "JSON", file: `[{"a": "$2"}, {"a": 3}]`, options: number, columns: "a INTEGER", rows: "2; 3"},
		{name: "yen of both widths", file: "a\n¥1\n￥2\n", options: number, columns: "a INTEGER", rows: "1; 2"},
		{name: "two currencies", file: "a\n$1\n€2\n", options: number, err: `both "$" and "€"`},
		{name: "a word", file: "a\n$1\nfree\n", options: number, err: `line 3: "free"`},
		{name: "two signs", file: "a\n(-3)\n", options: number, err: "line 2"},
		{name: "no such column", file: "b\n1\n", options: number, err: `no column "A"`},
		{name: "without the flag", file: "a\n$1\n", columns: "a INTEGER", rows: "1", notes: say("--text")},
		{name: "a bound", file: "a\n1\n2\n3+\n", columns: "a TEXT", rows: "'1'; '2'; '3+'", notes: say(`keeps "3+"`)},
		{name: "versions", file: "a\n\"3.1\"\n\"3.10\"\n", columns: "a TEXT", rows: "'3.1'; '3.10'", notes: say("--number")},
		{name: "versions in a sheet", file: xlsx(t, [][]any{{"a"}, {"3.1"}, {"3.10"}}, nil), columns: "a TEXT", rows: "'3.1'; '3.10'", notes: say("--number")},
		{name: "unquoted", file: "a\n3.1\n3.10\n", columns: "a REAL", rows: "3.1; 3.1"},
		{name: "text", file: "a\n3.10\nNA\n31/01/2024\n", options: text, columns: "a TEXT", rows: "'3.10'; 'NA'; '31/01/2024'"},
	})
}

func TestARFF(t *testing.T) {
	const head = "% note\n@relation r\n@ATTRIBUTE 'a b' {01, 'x, y'}\n@attribute n numeric\n@attribute r REAL\n@attribute s string\n@data\n"
	const columns = "a b TEXT, n INTEGER, r REAL, s TEXT"
	runCases(t, []importCase{
		{name: "dense", file: head + "01,1,2,'it\\'s' % why\n'x, y', ?, 1e1, '?'\n", columns: columns, rows: "'01',1,2.0,'it's'; 'x, y',NULL,10.0,'?'"},
		{name: "sparse", file: head + "{1 5, 3 z}\n", columns: columns, rows: "'01',5,0.0,'z'"},
		{name: "comments", file: head + "01,1,2,z%why\n{1 5, 3 '}'} % why\n{3 z}%why\n", columns: columns, rows: "'01',1,2.0,'z'; '01',5,0.0,'}'; '01',0,0.0,'z'"},
		{name: "a weight", file: head + "{1 5}, {2}\n", err: "a weight in braces"},
		{name: "dates", file: "@relation r\n@attribute d date \"dd/MM/yyyy\"\n@attribute e DATE yyyyMMdd % why\n@attribute t date \"d MMM yyyy 'at' HH:mmXXX\"\n@data\n" +
			"03/04/2024,20240403,'3 Apr 2024 at 01:30+02:00'\n4/3/2024,?,?\n", columns: "d TEXT, e TEXT, t TEXT", rows: "'2024-04-03','2024-04-03','2024-04-02 23:30:00'; '2024-03-04',NULL,NULL"},
		{name: "a date against its pattern", file: "@relation r\n@attribute d date dd/MM/yyyy\n@data\n12/31/2024\n", err: `line 4: the date "12/31/2024" does not fit`},
		{name: "dense patterns", file: "@relation r\n@attribute d date yyyyMMddHHmmssSSS\n@attribute e date yyyy_M_d\n@data\n20240403010203450,2024_4_3\n",
			columns: "d TEXT, e TEXT", rows: "'2024-04-03 01:02:03.45','2024-04-03'"},
		{name: "ISO dates under wrong patterns", file: "@relation r\n@attribute d date yyyy-mm-dd\n@attribute e date yyyy-MM-dd\n@data\n2024-02-01,'2024-02-01 10:30:00'\n",
			columns: "d TEXT, e TEXT", rows: "'2024-02-01','2024-02-01 10:30:00'", notes: say("not applied")},
		{name: "an unknown pattern", file: "@relation r\n@attribute d date yyyy/ww\n@data\n2024/07\n", columns: "d TEXT", rows: "'2024/07'", notes: say("not applied")},
		{name: "a comment among the values", file: "@relation r\n@attribute p {5%,10%}\n@data\n5%\n", err: "put quotes around"},
		{name: "too few", file: head + "01,1\n", err: "line 8: there are 2 values for 4"},
		{name: "a word", file: head + "01,x,1,z\n", err: `"n" is declared numeric`},
		{name: "relational", file: "@relation r\n@attribute bag relational\n", err: "line 2"},
	})
}

func TestLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("this reads hundreds of megabytes")
	}
	long := strings.Repeat("x", maxRowBytes+9)
	runCases(t, []importCase{
		{name: "a CSV cell", file: "a\n" + long + "\n", err: "line 2: the row is longer than the limit of 64 MB"},
		{name: "a JSON cell", file: `{"a": "` + long + `"}`, err: "limit of 64 MB"},
	})
	from, to := io.Pipe()
	defer from.Close()
	go func() {
		packer := gzip.NewWriter(to)
		for err := error(nil); err == nil; {
			_, err = io.WriteString(packer, long[:1<<20])
		}
	}()
	if _, err := unpack(t.Context(), io.Discard, from); err == nil || !strings.Contains(err.Error(), "300 times its size") {
		t.Errorf("an endless gzip gave %v", err)
	}
}
