package scratch

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// FolderVariable is the environment variable that names the temporary folder.
const FolderVariable = "TMP"

// Create makes an empty file in the temporary folder. Windows will not remove an
// open file, but can be told to do so when its last handle closes.
func Create(prefix string) (*os.File, error) {
	path := filepath.Join(os.TempDir(), prefix+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
