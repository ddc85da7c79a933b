// Package row reads the row argument of a function: a JSON object as text or
// JSONB, or the packed form that tree_row makes.
package row

import (
	"bytes"
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A Field is one key of a row and its value.
type Field struct {
	Name  []byte
	Value value.Value
	Form  Form
}

// Form is what a field was in JSON, where SQL has no type for it.
type Form uint8

const (
	Plain  Form = iota
	Bool        // the value is 1 or 0
	Nested      // an object or an array; the value is NULL
)

// A Parser reads rows. It reuses its memory, so it is not safe to share.
type Parser struct {
	fields []Field
	arena  []byte // texts that had escapes
}

// add appends an empty field, to be filled where it lies.
func (p *Parser) add() *Field {
	p.fields = append(p.fields, Field{})
	return &p.fields[len(p.fields)-1]
}

// Parse returns fields that borrow from v, and last until the next call.
func (p *Parser) Parse(v value.Value) ([]Field, error) {
	p.fields, p.arena = p.fields[:0], p.arena[:0]
	var ok bool
	switch content := v.Bytes(); {
	case v.Type() == value.BlobType && bytes.HasPrefix(content, []byte(packedTag)):
		ok = p.unpack(content[len(packedTag):])
	case v.Type() == value.BlobType && IsJSONB(content):
		ok = p.parseJSONB(content)
	default:
		ok = p.parseJSON(content)
	}
	if !ok {
		return nil, errNoRow(v)
	}
	return p.fields, nil
}

// notANumber finds what Python's json writes for a float that JSON cannot spell. It
// passes over whole strings, so that a word inside one is not taken for it.
var notANumber = pattern.Lazy(`(?s)^\s*\{(?:[^"]|"(?:[^"\\]|\\.)*")*?(?:"((?:[^"\\]|\\.)*)"\s*:|[\[,])\s*(NaN|nan|-?Infinity|-?inf)\b`)

func errNoRow(v value.Value) error {
	match := notANumber().FindSubmatch(v.Bytes())
	if match == nil {
		return fmt.Errorf(`the row must be a JSON object such as '{"age": 30}', or the value of tree_row('age', 30), but got %s`, value.Describe(v))
	}
	where := "the row"
	if match[1] != nil {
		where = "the row's " + suggest.Quote(string(match[1]))
	}
	return fmt.Errorf("%s has %s, which JSON does not allow; write null for a value that is unknown, or 9e999 for infinity", where, match[2])
}
