package load

import (
	"strings"
	"testing"
)

func TestNumbers(t *testing.T) {
	runCases(t, []importCase{
		{name: "whole column", file: "a\n" + strings.Repeat("1\n", 30000) + "2.5\n", columns: "a REAL", rows: strings.Repeat("1.0; ", 30000) + "2.5"},
		{name: "empty cells", file: "a,b\n1,\n,x\n", columns: ab, rows: "1,NULL; NULL,'x'"},
		{name: "words for NULL", file: "a,b\n1,EU\nNA,NA\nN/A,N/A\nnull,null\nNaN,NaN\n?,?\n", columns: ab, rows: "1,'EU'; NULL,'NA'; NULL,'N/A'; NULL,'null'; NULL,'NaN'; NULL,'?'"},
		{name: "named NULL", file: "a,b\n-999.0,-\n2,x\n-999,y\n", options: Options{Nulls: []string{"-999", "-"}}, columns: ab, rows: "NULL,NULL; 2,'x'; NULL,'y'"},
		{name: "codes", file: "a\n007\n12\n13\n", columns: "a TEXT", rows: "'007'; '12'; '13'"},
		{name: "long id", file: "a\n12345678901234567890\n1\n2\n", columns: "a TEXT", rows: "'12345678901234567890'; '1'; '2'"},
		{name: "phone", file: "a\n+4930123456\n", columns: "a TEXT", rows: "'+4930123456'"},
		{name: "codes with an E", file: "a\n12E3\n4501\n", columns: "a TEXT", rows: "'12E3'; '4501'"},
		{name: "long integer among fractions", file: "a\n9007199254740993\n0.5\n", columns: "a TEXT", rows: "'9007199254740993'; '0.5'", notes: say("too long for a REAL")},
		{name: "decimal commas", file: "a;b\n1,5;1.234,5\n-2;1,234\n", columns: "a REAL, b REAL", rows: "1.5,1234.5; -2.0,1.234"},
		{name: "thousands", file: "a\tb\n1,234,567\t1'234.5\n1,234\t2\n", columns: "a INTEGER, b REAL", rows: "1234567,1234.5; 1234,2.0"},
		{name: "ambiguous", file: "a;b\n1,234;x\n", columns: "a TEXT, b TEXT", rows: "'1,234','x'", notes: say(`"1,234" is ambiguous`)},
		{name: "ambiguous among commas", file: "a,b\n\"1,234\",x\n", columns: ab, rows: "1234,'x'", notes: say("read as 1234")},
		{name: "settled by another column", file: "a;b\n1,234;0,5\n", columns: "a REAL, b REAL", rows: "1.234,0.5", notes: say("read as 1.234")},
		{name: "both notations", file: "a;b\n1,5;x\n2.5;y\n", columns: "a TEXT, b TEXT", rows: "'1,5','x'; '2.5','y'", notes: say("mixes decimal points")},
		{name: "spaces", file: "a\n555 123 456\n", columns: "a INTEGER", rows: "555123456", notes: say(`spaces in "555 123 456"`)},
		{name: "address", file: "a\n10.200.100.150\n", columns: "a TEXT", rows: "'10.200.100.150'"},
		{name: "other spellings", file: "a\n８８．５\n−2\n1e3\n", columns: "a REAL", rows: "88.5; -2.0; 1000.0"},
		{name: "units", file: "a,b,c\n$1.50,5%,(3)\n", columns: "a REAL, b REAL, c TEXT", rows: "1.5,0.05,'(3)'", notes: say(`"$1.50" is read as 1.5`, `"5%"`, `"(3)"`)},
		{name: "signs", file: "a\n- $220.00\n$(12.00)\n$ -\n7\n", columns: "a REAL", rows: "-220.0; -12.0; 0.0; 7.0", notes: say("-220")},
		{name: "currencies", file: "a;b\n405,31 EUR;R$ 1.405,31\n", columns: "a REAL, b REAL", rows: "405.31,1405.31", notes: say("405.31", "1405.31")},
		{name: "a point in money", file: "a\n€1.200\n€950\n", columns: "a TEXT", rows: "'€1.200'; '€950'", notes: say("may mark thousands")},
		{name: "a dash", file: "a\n$5.00\n-\n", columns: "a REAL", rows: "5.0; NULL", notes: say("$5.00", `"-"`)},
		{name: "two currencies", file: "a\n$1\n€2\n", columns: "a TEXT", rows: "'$1'; '€2'", notes: say("one unit")},
		{name: "some percentages", file: "a\n5%\n7\n", columns: "a TEXT", rows: "'5%'; '7'", notes: say("only some")},
		{name: "codes with letters", file: "a,b,c\nABC 12,TOP 10,EUR12\n", columns: "a TEXT, b TEXT, c TEXT", rows: "'ABC 12','TOP 10','EUR12'"},
		{name: "errors", file: "a,b\n1,x\n#DIV/0!,#REF!\n#NAME?,y\n", columns: ab, rows: "1,'x'; NULL,'#REF!'; NULL,'y'", notes: say(`2 cells, such as "#DIV/0!"`)},
		{name: "one word", file: "a\n1\nmany\n3\n", columns: "a TEXT", rows: "'1'; 'many'; '3'", notes: say(`"many" in line 3`)},
	})
}

func TestDates(t *testing.T) {
	var cases []importCase
	for _, c := range []struct{ cells, rows, note string }{
		{"2024-01-31\nNA", "'2024-01-31'; NULL", ""},
		{"01/02/2024\n31/01/2024", "'2024-02-01'; '2024-01-31'", ""},
		{"1/2/2024\n1/31/2024 3:04 PM", "'2024-01-02'; '2024-01-31 15:04:00'", ""},
		{"6:03 PM\n12:00 AM\n12:30:15 p.m.\n09:05am\nNA\nclosed", "'18:03'; '00:00'; '12:30:15'; '09:05'; NULL; 'closed'", ""},
		{"31.01.2024", "'2024-01-31'", ""},
		{"2024年1月5日", "'2024-01-05'", ""},
		{"5 May 2024", "'2024-05-05'", ""},
		{"2024-1-5\n2024-01-05T10:00:00Z", "'2024-01-05'; '2024-01-05T10:00:00Z'", ""},
		{"01/02/2024\n03/04/2024", "'01/02/2024'; '03/04/2024'", "day cannot be told from the month"},
		{"13/02/2024\n02/13/2024\n5 May 2024", "'2024-02-13'; '2024-02-13'; '2024-05-05'", ""},
		{"13/02/2024\n02/13/2024\n01/02/2024", "'13/02/2024'; '02/13/2024'; '01/02/2024'", "--date"},
		{"31/01/29\n01/02/30", "'2029-01-31'; '1930-02-01'", "1930 to 2029"},
		{"24/05/13\n24/05/14", "'24/05/13'; '24/05/14'", "year may come first"},
		{"24-01-15\n23-02-15", "'24-01-15'; '23-02-15'", "year may come first"},
		{"10.11.12\n10.13.14", "'10.11.12'; '10.13.14'", "has dates"},
		{"15/07/2023 09:00-10:00", "'15/07/2023 09:00-10:00'", ""},
		{"15.07.23", "'2023-07-15'", "two digits"},
		{"15-Jul-23\n16-Jul-23", "'2023-07-15'; '2023-07-16'", "two digits"},
		{"2023.07.15.\n15Jul2023\n\"Sept 3rd, 2023\"", "'2023-07-15'; '2023-07-15'; '2023-09-03'", ""},
		{"\"15/07/2023, 16:22\"\n15/07/2023 12:05:09 am", "'2023-07-15 16:22:00'; '2023-07-15 00:05:09'", ""},
		{"\"Sat, 15 Jul 2023 16:22:00 GMT\"\n15 Jul 2023 16:22:00.50 +0200", "'2023-07-15 16:22:00'; '2023-07-15 16:22:00.5+02:00'", ""},
		{"15/07/2023 16:22 CST", "'15/07/2023 16:22 CST'", "several offsets"},
		{"1.2.10\n1.13.11", "'1.2.10'; '1.13.11'", ""},
		{"31/01/2024\nsoon\n30/01/2024", "'2024-01-31'; NULL; '2024-01-30'", `"soon"`},
		{"31/01/2024\n31/02/2024\n30/01/2024", "'31/01/2024'; '31/02/2024'; '30/01/2024'", "cannot be read"},
	} {
		one := importCase{name: c.cells, file: "d\n" + c.cells, columns: "d TEXT", rows: c.rows}
		if c.note != "" {
			one.notes = say(c.note)
		}
		cases = append(cases, one)
	}
	cases = append(cases, importCase{name: "contradicted", file: "d\n01/02/2024\n03/02/2024\n02/13/2024", options: Options{Dates: map[string]string{"d": "dmy"}}, err: "02/13/2024"})
	for given, date := range map[string]string{"dmy": "'2003-02-01'", "mdy": "'2003-01-02'", "ymd": "'2001-02-03'"} {
		cases = append(cases, importCase{name: given, file: "d\n01/02/03", options: Options{Dates: map[string]string{"D": given}}, columns: "d TEXT", rows: date})
	}
	runCases(t, cases)
}
