//go:build !spark

package shell

import "errors"

// Spark's client nearly doubles the size of the program.
func registerSpark(string, string) error {
	return errors.New("this sqlrun was built without Spark; use one from a release archive, or build it with: go install -tags spark ./cmd/sqlrun")
}
