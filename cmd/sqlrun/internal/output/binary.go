package output

import (
	"errors"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A binary is a result that is one BLOB, which is written as it is.
type binary struct {
	screen
	isWritten bool
}

var errNotOneBlob = errors.New("an .onnx file takes one BLOB and no other result, as from SELECT tree_onnx('name')")

func (b *binary) row(values []value.Value) error {
	if b.isWritten || len(values) != 1 || values[0].Type() != value.BlobType {
		return errNotOneBlob
	}
	b.isWritten = true
	_, err := b.Write(values[0].Bytes())
	return err
}

func (b *binary) end() error {
	if !b.isWritten {
		return errNotOneBlob
	}
	return nil
}
