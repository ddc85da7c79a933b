package sqlgen_test

import (
	"database/sql"
	"math"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/exporttest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/export/sqlgen"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/tabletest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// ask runs a query on the case's rows, as the table t, and gives its first column.
func ask(t *testing.T, c exporttest.Case, query string) (answers []value.Value) {
	db := tabletest.Must(sql.Open("sqlite", ":memory:"))
	defer db.Close()
	var rows []string
	for _, row := range c.Rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, sqlgen.Literal(cell))
		}
		rows = append(rows, "("+strings.Join(cells, ", ")+")")
	}
	found, err := db.Query("WITH t (" + strings.Join(exporttest.Columns, ", ") + ") AS (VALUES " + strings.Join(rows, ", ") + ") " + query)
	testenv.Check(t, err)
	for found.Next() {
		var text sql.NullString
		testenv.Check(t, found.Scan(&text))
		answers = append(answers, value.Text(text.String))
	}
	testenv.Check(t, found.Err())
	return answers
}

func isNear(got, want value.Value) bool {
	if x, isNumber := value.AsNumber(got); isNumber {
		return math.Abs(x.Float()-want.Float()) < 1e-9
	}
	return got.String() == want.String()
}

func TestSQLiteAnswersAsPredictionDoes(t *testing.T) {
	exporttest.Each(t, func(t *testing.T, c exporttest.Case) {
		statement := tabletest.Must(sqlgen.SQL(c.Model, sqlgen.SQLOptions{From: "t"}))
		predictions := ask(t, c, "SELECT prediction FROM ("+statement+")")
		for i, want := range c.Predictions {
			if !isNear(predictions[i], want) {
				t.Fatalf("%v is predicted as %v; want %v", c.Rows[i], predictions[i], want)
			}
		}
		if c.IsRegression() {
			return
		}
		last := c.Label.Categories[len(c.Label.Categories)-1]
		shares := ask(t, c, "SELECT "+tabletest.Must(sqlgen.SQL(c.Model, sqlgen.SQLOptions{Output: "probability", Class: last}))+" FROM t")
		for i, want := range c.LastShares {
			if !isNear(shares[i], value.Float(want)) {
				t.Fatalf("%v has the probability %v; want %v", c.Rows[i], shares[i], want)
			}
		}
	})
}

func TestADNFHoldsForJustItsClass(t *testing.T) {
	exporttest.Each(t, func(t *testing.T, c exporttest.Case) {
		for class := 0; c.IsSingle() && class < len(c.Label.Categories); class++ {
			holds := ask(t, c, "SELECT ("+tabletest.Must(sqlgen.DNF(c.Model, class))+") IS 1 FROM t")
			for i, want := range c.Predictions {
				if (holds[i].String() == "1") != (value.Compare(want, c.Label.Categories[class]) == 0) {
					t.Fatalf("%v is predicted as %v, and the DNF of class %d gives %v", c.Rows[i], want, class, holds[i])
				}
			}
		}
	})
}
