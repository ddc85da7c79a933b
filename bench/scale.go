//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"net"
	"net/url"
	"os"
	"strings"
)

const depth8 = `{"algorithm": "id3", "split": "binary", "max_depth": 8, "fetch": "%s"}`

// onFile trains on 2 and on 20 times the rows, in little memory.
func (b *bench) onFile() {
	b.load("file.db", "holdout", mixedColumns, *rows/10, 0, mixed)
	defer os.Remove(b.path("file.db"))
	scan := "SELECT count(" + strings.Join(mixedColumns, "), count(") + ") FROM t"
	little := strings.Replace(depth10, "}", `, "max_memory_mb": 300}`, 1)
	header("rows", "depth 10 in 300 MB", "one scan", "ratio", "accuracy", "the exact tree's")
	for part := uint64(1); part <= 20; part++ {
		b.load("file.db", "t", mixedColumns, *rows, part, mixed)
		if part != 2 && part != 20 {
			continue
		}
		r, exact := medians(b.inGo("file.db", training("binned", little)), b.inGo("file.db", scan)), ""
		if part == 2 {
			b.inGo("file.db", training("exact", depth10))()
			exact = b.accuracyIn("file.db", "exact")
		}
		row(fmt.Sprint(int(part)**rows), r[0].String(), fmt.Sprintf("%.3g s", r[1].seconds), times(r[0].seconds, r[1].seconds), b.accuracyIn("file.db", "binned"), exact)
	}
}

func (b *bench) fromRemote(url, source, fetch string) func() result {
	sql := fmt.Sprintf("SELECT tree_train('%s', 'far:%s', 'label', '"+depth8+"')", fetch, source, fetch)
	return func() result { return must(b.sqlrun, "--remote", "far="+url, b.path("speed.db"), sql) }
}

// remote trains where the rows are, on the servers that were named.
func (b *bench) remote() {
	b.loadSpeed()
	table := b.path("remote.csv")
	must(b.sqlrun, b.path("speed.db"), "--output", table, "SELECT * FROM t")
	local := medians(b.inGo("speed.db", training("local", fmt.Sprintf(depth8, "all"))))[0]
	header("depth 8", "sqlrun", "accuracy", "beside", "ratio")
	row("local", local.String(), b.accuracy("local"), "", "")
	if *postgres != "" {
		b.inPostgres(table, local)
	}
	if *spark != "" {
		b.onSpark(table)
	}
}

// onSpark times three trainings in a row on each side, as a JVM gains speed with use.
func (b *bench) onSpark(table string) {
	var mllib [3]float64
	if _, err := fmt.Sscan(must(*pyspark, "bench/mllib.py", table, "64", "8").printed, &mllib[0], &mllib[1], &mllib[2]); err != nil {
		log.Panic(err)
	}
	source := "parquet.`" + table + ".parquet`"
	for i, peer := range mllib {
		r := b.fromRemote(*spark, source, "none")()
		row(fmt.Sprint("Spark, `none`, run ", i+1), r.String(), b.accuracy("none"), fmt.Sprintf("MLlib: %.3g s", peer), times(r.seconds, peer))
	}
	row("Spark, `all`", medians(b.fromRemote(*spark, source, "all"))[0].String(), b.accuracy("all"), "", "")
}

func (b *bench) inPostgres(table string, local result) {
	psql := func(sql string) result {
		return must("psql", "--no-psqlrc", "--output", os.DevNull, "--command", sql, *postgres)
	}
	var columns []string
	for _, name := range mixedColumns {
		columns = append(columns, name+map[byte]string{'l': " text", 'x': " float8", 'n': " int", 'c': " text"}[name[0]])
	}
	psql("CREATE TABLE dtree_bench (" + strings.Join(columns, ", ") + ")")
	defer psql("DROP TABLE dtree_bench")
	psql(`\copy dtree_bench FROM '` + table + `' CSV HEADER`)
	psql("VACUUM ANALYZE dtree_bench")
	r := medians(func() result { return psql("COPY dtree_bench TO STDOUT") }, b.fromRemote(*postgres, "dtree_bench", "all"), b.fromRemote(*postgres, "dtree_bench", "none"))
	row("PostgreSQL, `all`", r[1].String(), b.accuracy("all"), fmt.Sprintf("`COPY` + local: %.3g s", r[0].seconds+local.seconds), times(r[1].seconds, r[0].seconds+local.seconds))
	row("PostgreSQL, `none`", r[2].String(), b.accuracy("none"), fmt.Sprintf("`COPY`: %.3g s", r[0].seconds), times(r[2].seconds, r[0].seconds))

	for _, n := range []int{*rows / 4, *rows} {
		url, received := countingProxy(*postgres)
		b.fromRemote(url, fmt.Sprint("SELECT * FROM dtree_bench WHERE n3 < ", 10_000*n / *rows), "none")()
		row(fmt.Sprint("the same on ", n, " rows receives"), fmt.Sprintf("%.1f MB", float64(<-received)/(1<<20)), "", "", "")
	}
}

// countingProxy passes one connection on to a server, and then says how many bytes came back.
func countingProxy(server string) (proxy string, received chan int64) {
	u, err := url.Parse(server)
	listener, listenErr := net.Listen("tcp", "127.0.0.1:0")
	if err := cmp.Or(err, listenErr); err != nil {
		log.Panic(err)
	}
	address := net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "5432"))
	received = make(chan int64, 1)
	go func() {
		defer listener.Close()
		near, err := listener.Accept()
		far, dialErr := net.Dial("tcp", address)
		if err := cmp.Or(err, dialErr); err != nil {
			log.Panic(err)
		}
		go io.Copy(far, near)
		bytes, _ := io.Copy(near, far)
		received <- bytes
	}()
	u.Host, u.RawQuery = listener.Addr().String(), "sslmode=disable"
	return u.String(), received
}
