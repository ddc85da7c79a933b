package shell

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
	"github.com/sqlite-dtree/sqlite-dtree/sqlext"
)

var readFileHelp = sqlext.Function{
	Name: readFile.Name, Family: "Files", Signature: readFile.Signature,
	Description: "A file's content, as a BLOB. Only the shell has this function.", Example: "SELECT length(readfile('model.txt'))",
}

// readFile is the shell's alone, as the extension opens no file. No view or trigger may call it.
var readFile = host.Function{Name: "readfile", Signature: "readfile(path)", MinArgs: 1, MaxArgs: 1, Safety: host.Direct, Scalar: func() host.Scalar {
	return func(args []value.Value) (value.Value, error) {
		if value.IsNull(args[0]) {
			return value.Value{}, nil
		} else if args[0].Type() != value.TextType {
			return value.Value{}, errors.New("the path must be TEXT in single quotes")
		}
		content, err := readAtMost(args[0].String(), model.MaxSize)
		return value.Blob(content), err
	}
}}

func readAtMost(path string, most int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooLarge := fmt.Errorf("%s has more than %d MB, which is the limit of a BLOB", path, most/1_000_000)
	if info, err := file.Stat(); err == nil && info.Size() > most {
		return nil, tooLarge
	}
	content, err := io.ReadAll(io.LimitReader(file, most+1))
	if int64(len(content)) > most {
		return nil, tooLarge
	}
	return content, err
}
