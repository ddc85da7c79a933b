package load

import (
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func parquetOf[Row any](t *testing.T, rows ...Row) string {
	var out strings.Builder
	check(t, parquet.Write(&out, rows))
	return out.String()
}

func TestParquet(t *testing.T) {
	type plain struct {
		A *int64  `parquet:"a"`
		B string  `parquet:"b"`
		C float32 `parquet:"c"`
		D bool    `parquet:"d"`
		E []byte  `parquet:"e"`
		F uint64  `parquet:"f"`
	}
	type logical struct {
		Day   int32 `parquet:"day,date"`
		At    int64 `parquet:"at,timestamp(millisecond)"`
		Price int64 `parquet:"price,decimal(2:10)"`
	}
	type point struct {
		X int32 `parquet:"x"`
	}
	type nested struct {
		P *point    `parquet:"p"`
		L []string  `parquet:"l,list"`
		M [][]int32 `parquet:"m,list"`
	}
	whole := parquetOf(t, point{1})
	runCases(t, []importCase{
		{name: "plain", file: parquetOf(t, plain{new(int64(1)), "12", 0.1, true, []byte{255}, 1<<64 - 1}, plain{E: []byte{0}}),
			columns: "a INTEGER, b TEXT, c REAL, d INTEGER, e BLOB, f TEXT", rows: "1,'12',0.1,1,x'ff','18446744073709551615'; NULL,'',0.0,0,x'00','0'"},
		{name: "logical", file: parquetOf(t, logical{-1, 86_401_500, -1234}),
			columns: "day TEXT, at TEXT, price REAL", rows: "'1969-12-31','1970-01-02 00:00:01.5',-12.34"},
		{name: "nested", file: parquetOf(t, nested{&point{1}, []string{"a", "b"}, [][]int32{{1}, {}, {2, 3}}}, nested{nil, []string{}, [][]int32{}}),
			columns: "p.x INTEGER, l TEXT, m TEXT", rows: `1,'["a","b"]','[[1],[],[2,3]]'; NULL,'[]','[]'`},
		{name: "no rows", file: parquetOf[point](t), columns: "x TEXT"},
		{name: "cut short", file: whole[:len(whole)-9], fileName: "cut.parquet", err: "damaged"},
	})
}
