//go:build windows && wine

package testenv

import _ "unsafe" // for go:linkname

// Wine 8 cannot delete files in the way that os.RemoveAll first tries, so every test
// with a temporary folder would fail. This is Go's own switch to the older way.
// It needs -ldflags=-checklinkname=0.
//
//go:linkname deleteInTheOlderWay internal/syscall/windows.TestDeleteatFallback
var deleteInTheOlderWay bool

func init() { deleteInTheOlderWay = true }
