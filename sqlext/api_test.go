package sqlext_test

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// The golden file may be added to, but nothing in it changed or removed.
func TestExportedGoAPI(t *testing.T) {
	var api []string
	for _, pkg := range []string{"id3", "sqlext", "sqlext/remote/postgres", "sqlext/remote/spark", "migrations"} {
		paths, err := filepath.Glob(testenv.Root(pkg, "*.go"))
		check(t, err)
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			check(t, err)
			ast.FileExports(file)
			for _, declaration := range file.Decls {
				if function, ok := declaration.(*ast.FuncDecl); ok {
					if function.Body = nil; function.Recv != nil && !ast.IsExported(strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*")) {
						continue
					}
				}
				var text strings.Builder
				check(t, format.Node(&text, token.NewFileSet(), declaration))
				api = append(api, pkg+": "+text.String())
			}
		}
	}
	for method := range reflect.TypeFor[*id3.Value]().Methods() { // an alias, so they are declared elsewhere
		api = append(api, fmt.Sprint("id3: Value.", method.Name, " ", method.Type))
	}
	slices.Sort(api)
	testenv.Golden(t, "testdata/api.golden", strings.Join(api, "\n")+"\n")
}
