package learn

import (
	"strconv"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func TestOnlyASmallTreeCannotBeInterrupted(t *testing.T) {
	for _, c := range []struct {
		rows, words int
		algorithm   string
		want        bool
	}{{50, 1, options.Auto, true}, {50, 1, options.Boost, false}, {5000, 1, options.Auto, false}, {50, 1500, options.Auto, false}} {
		group := ingest.NewRecords("y", budget.New(0))
		for row := range c.rows {
			if group.Add([]byte("a"), value.Text(strings.Repeat("word ", c.words)+strconv.Itoa(row))) != nil || group.End(value.Int(1)) != nil {
				t.Fatal("a row was refused")
			}
		}
		if isQuick(group, &options.Options{Algorithm: c.algorithm}) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
