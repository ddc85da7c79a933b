package sqlext_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/functions"
	hosts "github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/testenv"
)

var sqlBlock = regexp.MustCompile("(?s)```sql\n(.*?)```\n(\n```text\n.*?```\n)?")

// The docs show what the product prints. On each page the SQL blocks run in
// order, after the examples, and a text block right after one is its output.
func TestDocs(t *testing.T) {
	sqlrun, examples := testenv.Sqlrun(t), newFile(t)
	for _, example := range []string{"grades", "rents", "restaurant"} {
		testenv.Run(t, "", sqlrun, examples, "--file", testenv.Root("examples", example+".sql"))
	}
	testenv.Run(t, "", sqlrun, examples, "--import", testenv.Root("examples", "loans.csv"), "SELECT 1")
	t.Chdir(t.TempDir()) // for the files that examples write
	pages := map[string]string{"docs/functions.md": reference()}
	for _, page := range []string{"README.md", "docs/tutorial.md", "docs/choosing.md", "docs/sql.md", "docs/export.md", "docs/analyst.md", "docs/judging.md"} {
		pages[page] = readFile(t, testenv.Root(page))
	}
	for page, text := range pages {
		database := copyFile(t, examples)
		testenv.Golden(t, testenv.Root(page), sqlBlock.ReplaceAllStringFunc(text, func(block string) string {
			parts := sqlBlock.FindStringSubmatch(block)
			if printed := testenv.Run(t, parts[1], sqlrun, database); parts[2] != "" {
				return "```sql\n" + parts[1] + "```\n\n```text\n" + printed + "```\n"
			}
			return block
		}))
	}
	testenv.Golden(t, testenv.Root("docs", "restaurant.svg"), testenv.Run(t, "", sqlrun, examples, "SELECT tree_svg('wait')"))
	testenv.Golden(t, testenv.Root("docs", "rents.svg"), testenv.Run(t, "", sqlrun, examples, "SELECT tree_regions('rent', 'area', 'district', 'flats')"))
}

func reference() string {
	var page strings.Builder
	page.WriteString(`# SQL functions

<!-- Made from the catalogue by: go test ./sqlext -run TestDocs -update -->

[sql.md](sql.md) explains the arguments *source*, *model* and *row*, and the results in detail; [options.md](options.md) lists the *options*. Arguments in brackets may be left out. A direct-only function cannot be used in a view, a trigger or a schema. The examples run after ` + "`examples/grades.sql`.\n")
	for _, family := range functions.Catalogue {
		fmt.Fprintf(&page, "\n## %s\n", family.Name)
		for _, e := range family.Entries {
			kind := map[string]string{"scalar": "Scalar", "aggregate": "Aggregate", "window": "Aggregate or window function", "table": "Table"}[e.Kind()]
			if e.Columns != nil {
				kind += " of `" + strings.Join(e.Columns, ", ") + "`"
			}
			if e.Safety == hosts.Direct {
				kind += "; direct-only"
			}
			fmt.Fprintf(&page, "\n### `%s`\n\n%s %s.\n\n```sql\n%s;\n```\n\n```text\n```\n", e.Signature(), e.Description, kind, e.Example)
		}
	}
	return page.String()
}
