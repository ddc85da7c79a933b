// Package scratch makes temporary files that go when they are closed, or when
// the process ends in any way, even a kill.
package scratch
