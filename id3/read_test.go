package id3_test

import (
	"fmt"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/spill"
)

// On one thread rows are filed by the goroutine that reads them, and on two by another.
func BenchmarkRead(b *testing.B) {
	records := [][]string{{"y", "a", "b", "c"}}
	for i := range 200_000 {
		records = append(records, []string{fmt.Sprint("k", i%3), fmt.Sprint("v", i%50), fmt.Sprint("w", i%7), fmt.Sprint(i % 1000)})
	}
	for name, threads := range map[string]int{"overlapped": 2, "plain": 1} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := ingest.Read(b.Context(), spill.NewSpace(budget.Limits{Threads: threads, Memory: budget.New(0)}), id3.Records(records), ingest.Choices{Label: "y"}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
