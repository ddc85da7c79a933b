package load

import (
	"strings"
	"testing"
)

func TestJSON(t *testing.T) {
	const one, two = `{"a":1,"b":"é"}`, `{"b":"y","a":2}`
	runCases(t, []importCase{
		{name: "array", file: "[" + one + "," + two + "]", columns: ab, rows: abRows},
		{name: "lines", file: one + "\r\n\r\n" + two, columns: ab, rows: abRows},
		{name: "lenient", file: "```json\n[" + one + ", // first\n" + two + ",\n]\n```\n", columns: ab, rows: abRows},
		{name: "wrapped", file: `{"n":2,"items":[` + one + "," + two + "]}", columns: ab, rows: abRows, notes: say(`from the key "items"`)},
		{name: "columns", file: `{"a":{"0":1,"1":2},"b":{"0":"é","1":"y"}}`, columns: ab, rows: abRows},
		{name: "split", file: `{"columns":["a","b"],"data":[[1,"é"],[2,"y"]]}`, columns: ab, rows: abRows},
		{name: "one object", file: one, columns: ab, rows: "1,'é'"},
		{name: "late key", file: `[{"a":true},{"a":NaN,"b":{"c": [1]}}]`, columns: ab, rows: `1,NULL; NULL,'{"c":[1]}'`},
		{name: "strings stay", file: `[{"b":"12"},{"b":""}]`, columns: "b TEXT", rows: "'12'; ''"},
		{name: "strings among numbers", file: `[{"a":1},{"a":"2"},{"a":"NA"}]`, columns: "a INTEGER", rows: "1; 2; NULL"},
		{name: "long id", file: `{"a":12345678901234567890}`, columns: "a TEXT", rows: "'12345678901234567890'"},
		{name: "dates", file: `{"d":"31.01.2024"}`, columns: "d TEXT", rows: "'2024-01-31'"},
		{name: "CSV in brackets", file: "[a],[b]\n1,x\n", columns: "[a] INTEGER, [b] TEXT", rows: "1,'x'"},
		{name: "no objects", file: "[1,2]", err: "line 1: a row must be an object"},
		{name: "deep fault", file: "{\"items\": [\n" + one + ",\n{\"a\": x}\n]}", err: "line 3: the JSON that starts on line 1 is not valid"},
		{name: "fault in an array", file: "[" + one + ",\n{\"a\":1,\n\"b\":x}]", err: "line 3: the JSON that starts on line 2 is not valid"},
		{name: "cut short", file: one + "\n{\"a\":", err: "line 2: the JSON that starts here is cut short"},
		{name: "more after the end", file: "[" + one + "]\n[" + two + "]", err: "line 2: there is more"},
		{name: "key twice", file: one + "\n" + `{"a":1,"a":2}`, err: `line 2: an object has the key "a" twice`},
		{name: "several lists", file: `{"x":[` + one + `],"y":[` + two + "]}", err: "several lists"},
		{name: "nested too deep", file: `{"a":` + strings.Repeat("[", 10001), err: "max depth"},
	})
}
