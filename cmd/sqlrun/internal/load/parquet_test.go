package load

import (
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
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

func TestParquetInDoubt(t *testing.T) {
	type price struct {
		A int64 `parquet:"a,decimal(2:18)"`
	}
	type raw struct {
		A []byte `parquet:"a"`
	}
	type span struct {
		A [12]byte `parquet:"a,interval"`
	}
	long, bytes, text := parquetOf(t, price{123456789012345678}), parquetOf(t, raw{[]byte("é")}), Options{Texts: say("a")}
	// pyarrow wrote this, of a duration[s] of 90 and a halffloat of 1.5.
	arrow, err := os.ReadFile("testdata/arrow.parquet")
	check(t, err)
	runCases(t, []importCase{
		{name: "long decimals", file: long, columns: "a REAL", rows: "1.2345678901234568e+15", notes: say("1234567890123456.78")},
		{name: "long decimals as text", file: long, options: text, columns: "a TEXT", rows: "'1234567890123456.78'"},
		{name: "bytes", file: bytes, columns: "a BLOB", rows: "x'c3a9'", notes: say("--text")},
		{name: "bytes as text", file: bytes, options: text, columns: "a TEXT", rows: "'é'"},
		{name: "binary as text", file: parquetOf(t, raw{[]byte{255}}), options: text, err: "not UTF-8"},
		{name: "interval", file: parquetOf(t, span{[12]byte{4: 1}}), columns: "a BLOB", rows: "x'000000000100000000000000'", notes: say("intervals")},
		{name: "duration and half float", file: string(arrow), columns: "wait INTEGER, half REAL", rows: "90,1.5"},
	})
}

func TestParquetFromOtherWriters(t *testing.T) {
	for name, want := range map[string]string{"hadoop_lz4_compressed.parquet": "4", "repeated_no_annotation.parquet": "6"} {
		conn := connect(t)
		_, err := File(t.Context(), conn, testenv.Data(t, "parquet/"+name), "t", Options{}, noMeter{})
		check(t, err)
		if got := query(t, conn, "SELECT count(*) FROM t"); got != want {
			t.Errorf("%s has %s rows; want %s", name, got, want)
		}
	}
}
