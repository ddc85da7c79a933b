package internal_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// layers are the folders of internal, from the bottom.
var layers = []string{"base", "table", "model", "judge", "export", "learn", "study", "show", "sqlite"}

func layerOf(path string) (layer int, isOurs bool) {
	_, inner, isOurs := strings.Cut(path, "sqlite-dtree/internal/")
	folder, _, _ := strings.Cut(inner, "/")
	return slices.Index(layers, folder), isOurs
}

func TestEveryImportPointsDown(t *testing.T) {
	for line := range strings.Lines(testenv.Run(t, "", "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		own, isLayered := layerOf(paths[0])
		if !isLayered || strings.HasSuffix(paths[0], "test") { // such a package only serves tests
			continue
		} else if own < 0 {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, path := range paths[1:] {
			if other, isOurs := layerOf(path); isOurs && other > own {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}
