package sqlext_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/functions"
	hosts "github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
)

var sqlBlock = regexp.MustCompile("(?s)```sql\n(.*?)```\n(\n```text\n.*?```\n)?")

var importedFile = regexp.MustCompile(`--import (examples/shop/\S+)`)

// The docs show what the product prints. On each page the SQL blocks run in
// order, after the examples, and a text block right after one is its output.
func TestDocs(t *testing.T) {
	testenv.OnlyOnAmd64(t)
	sqlrun, examples := testenv.Sqlrun(t), newFile(t)
	for _, example := range []string{"grades", "rents", "restaurant", "sales"} {
		testenv.Run(t, "", sqlrun, examples, "--file", testenv.Root("examples", example+".sql"))
	}
	for _, file := range []string{"loans.csv", "bikes.csv", "offers.csv"} {
		testenv.Run(t, "", sqlrun, examples, "--import", testenv.Root("examples", file), "SELECT 1")
	}
	t.Chdir(t.TempDir()) // for the files that examples write
	pages := map[string]string{"docs/functions.md": reference()}
	for _, page := range []string{
		"README.md", "README.zh.md", "docs/student.md", "docs/analyst.md", "docs/sql.md",
		"docs/options.md", "docs/judging.md", "docs/scale.md", "docs/export.md", "docs/raw.md", "docs/production.md", "docs/forecast.md", "docs/scorecard.md", "docs/related.md",
	} {
		if !slices.Contains([]string{"docs/raw.md", "docs/production.md"}, page) || testenv.IsFull() { // which train many models
			pages[page] = readFile(t, testenv.Root(page))
		}
	}
	for page, text := range pages {
		database := copyFile(t, examples)
		for _, file := range importedFile.FindAllStringSubmatch(text, -1) {
			testenv.Run(t, "", sqlrun, database, "--import", testenv.Root(file[1]), "SELECT 1")
		}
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

var (
	shellLine   = regexp.MustCompile(`(?m)^\./sqlrun .*`)
	pythonBlock = regexp.MustCompile("(?s)```python\n(.*?)```")
)

func TestTheCommandsAndPythonOfTheDocs(t *testing.T) {
	testenv.Full(t)
	extension, python, folder := testenv.Extension(t), testenv.Python(t), t.TempDir()
	check(t, os.Symlink(testenv.Sqlrun(t), filepath.Join(folder, "sqlrun")))
	check(t, os.Symlink(testenv.Root("examples"), filepath.Join(folder, "examples")))
	usePackage(t, extension)
	t.Chdir(folder)
	for _, page := range []string{"README.md", "README.zh.md", "docs/student.md", "docs/analyst.md", "docs/raw.md", "docs/python.md", "docs/export.md"} {
		text := readFile(t, testenv.Root(page))
		for _, command := range shellLine.FindAllString(text, -1) {
			testenv.Run(t, "", "sh", "-c", command)
		}
		for _, block := range pythonBlock.FindAllStringSubmatch(text, -1) {
			t.Run(page, func(t *testing.T) {
				python := python
				if strings.Contains(block[1], "pandas") {
					python = testenv.PeersPython(t)
				}
				if testenv.Run(t, block[1], python) == "" {
					t.Error("its Python prints nothing")
				}
			})
		}
	}
}

var (
	link       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInLinks = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob(testenv.Root("*", "*.md"))
	inner, _ := filepath.Glob(testenv.Root("docs", "*", "*.md"))
	for _, page := range append(slices.Concat(pages, inner), testenv.Root("README.md"), testenv.Root("README.zh.md"), testenv.Root("CHANGELOG.md")) {
		for _, to := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), cmp.Or(to[1], filepath.Base(page))))
			isFound := err == nil && to[2] == ""
			for _, h := range heading.FindAllStringSubmatch(string(target), -1) {
				isFound = isFound || strings.ReplaceAll(notInLinks.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == to[2]
			}
			if !isFound {
				t.Errorf("%s has the dead link %s", filepath.Base(page), to[0])
			}
		}
	}
}

func reference() string {
	var page strings.Builder
	page.WriteString(`# SQL functions

<!-- Made from the catalogue by: go test ./sqlext -run TestDocs -update -->

[sql.md](sql.md) explains the arguments *source*, *model* and *row*, and the results in detail; [options.md](options.md) lists the *options*. [Words](sql.md#words) has the terms. Arguments in brackets may be left out. A *direct-only* function can be called in your own statement, but not from a view, a trigger or a schema. The examples run after ` + "`examples/grades.sql`.\n")
	for _, family := range functions.Catalogue {
		fmt.Fprintf(&page, "\n## %s\n", family.Name)
		for _, e := range family.Entries {
			kind := map[string]string{"scalar": "Scalar", "aggregate": "Aggregate", "window": "Aggregate or window function", "table": "Table"}[e.Kind()]
			if e.Columns != nil {
				kind += " of `" + strings.Join(e.Columns, ", ") + "`"
			}
			if e.Hidden != nil {
				kind += ", and the hidden `" + strings.Join(e.Hidden, ", ") + "`"
			}
			if e.Safety == hosts.Direct {
				kind += "; direct-only"
			}
			fmt.Fprintf(&page, "\n### `%s`\n\n%s %s.\n\n```sql\n%s;\n```\n\n```text\n```\n", e.Signature(), e.Description, kind, e.Example)
		}
	}
	return page.String()
}
