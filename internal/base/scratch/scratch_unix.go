//go:build !windows

package scratch

import "os"

// FolderVariable is the environment variable that names the temporary folder.
const FolderVariable = "TMPDIR"

// Create makes an empty file in the temporary folder. It loses its name at once, and lasts while it is open.
func Create(prefix string) (*os.File, error) {
	file, err := os.CreateTemp("", prefix)
	if err == nil {
		os.Remove(file.Name())
	}
	return file, err
}
