// Package sqlext gives SQLite decision trees: measures such as info_gain, and
// functions that train, store, explain and apply models. It runs on
// modernc.org/sqlite, so it needs no C compiler.
//
// Use [Open], or call [Register] and open the "sqlite" driver yourself. The
// functions are described in docs/sql.md, and listed by [Functions].
package sqlext

import (
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/functions"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/modernc"
)

// Register gives the functions to every connection that the "sqlite" driver
// opens from now on. Calling it again is harmless.
func Register() error { return modernc.Register() }

// A Function describes one SQL function.
type Function struct {
	Name        string
	Family      string // "Measure", "Train", "Predict", "See" or "Judge"
	Signature   string // optional arguments are in brackets
	Columns     string // the result columns of a table-valued function
	Description string
	Example     string
}

// Functions lists the SQL functions, family by family.
func Functions() []Function {
	var list []Function
	for _, family := range functions.Catalogue {
		for _, e := range family.Entries {
			list = append(list, Function{e.Name, family.Name, e.Signature(), strings.Join(e.Columns, ", "), e.Description, e.Example})
		}
	}
	return list
}
