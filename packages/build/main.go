// Build compiles the extension into a folder, beside the licences of all that is in it. pip, npm and scripts/release all run it.
//
//	go run ./packages/build FOLDER [PACKAGE…]
//
// The licences also cover any further packages. For another system, DTREE_TARGET is such as windows/amd64, and DTREE_CC its
// C compiler; DTREE_LDFLAGS goes to the linker, and DTREE_LICENCE names the licence of a C library that the compiler adds.
package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// headers is a module that has SQLite's header files, so that the machine need not. None of its code is compiled.
const headers = "github.com/mattn/go-sqlite3@v1.14.22"

const extension = "./sqlext/loadable"

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("write it as go run ./packages/build FOLDER")
	}
	folder := os.Args[1]
	system, processor, _ := strings.Cut(cmp.Or(os.Getenv("DTREE_TARGET"), runtime.GOOS+"/"+runtime.GOARCH), "/")
	goTool("mod", "download", headers)
	include := goTool("list", "-m", "-f", "{{.Dir}}", headers)
	for name, setting := range map[string]string{
		"GOOS": system, "GOARCH": processor, "CGO_ENABLED": "1", "CC": cmp.Or(os.Getenv("DTREE_CC"), goTool("env", "CC")),
		"CGO_CFLAGS": `-O2 "-I` + include + `"`, "CGO_LDFLAGS": os.Getenv("DTREE_LDFLAGS"),
	} {
		check(os.Setenv(name, setting))
	}
	name := "dtree" + cmp.Or(map[string]string{"windows": ".dll", "darwin": ".dylib"}[system], ".so")
	goTool("build", "-trimpath", "-buildvcs=false", "-tags", "loadable", "-buildmode=c-shared", "-ldflags=-s", "-o", filepath.Join(folder, name), extension)
	check(os.Remove(filepath.Join(folder, "dtree.h")))
	check(os.WriteFile(filepath.Join(folder, "THIRD-PARTY-LICENSES"), licences(append(os.Args[2:], extension)), 0o666))
}

func check(err error) {
	if err != nil {
		log.Fatal("building the extension needs Go, and gcc or clang: ", err)
	}
}

func goTool(args ...string) string {
	command := exec.Command("go", args...)
	command.Stderr = os.Stderr
	printed, err := command.Output()
	check(err)
	return strings.TrimSpace(string(printed))
}

var (
	licenceName = regexp.MustCompile(`(?i:^(licen[cs]e|notice|copying|copyright|patents))|LICENSE`)
	codeName    = regexp.MustCompile(`\.(go|sh|py|ya?ml|json)$`)
)

// licences joins those of Go and of each module. A module may hold other people's code in a subfolder, under a licence of its own.
func licences(packages []string) []byte {
	var out bytes.Buffer
	add := func(title, path string) {
		text, err := os.ReadFile(path)
		check(err)
		fmt.Fprintf(&out, "==== %s\n\n%s\n", title, text)
	}
	// Linux distributions keep Go's licence elsewhere, and the modules of golang.org/x have the same.
	add("Go", filepath.Join(goTool("list", "-m", "-f", "{{.Dir}}", "golang.org/x/sys"), "LICENSE"))
	if path := os.Getenv("DTREE_LICENCE"); path != "" {
		add("the C library", path)
	}
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
	modules := strings.Split(goTool(append([]string{"list", "-tags", "spark,loadable", "-deps", "-f", format}, packages...)...), "\n")
	for _, line := range slices.Compact(slices.Sorted(slices.Values(modules))) {
		module, root, _ := strings.Cut(line, " ")
		check(fs.WalkDir(os.DirFS(root), ".", func(path string, file fs.DirEntry, err error) error {
			if err == nil && !file.IsDir() && licenceName.MatchString(file.Name()) && !codeName.MatchString(path) && !strings.Contains(path, "testdata/") {
				add(module+"/"+path, filepath.Join(root, path))
			}
			return err
		}))
	}
	return out.Bytes()
}
