// Package migrations holds the numbered SQL files that create and upgrade the
// table of stored models. The SQL functions apply them by themselves; other
// programs have no need of this package.
package migrations

import "embed"

// FS holds the files, whose names sort in the order of their versions. In
// them, {models} stands for the table's name.
//
//go:embed *.sql
var FS embed.FS
