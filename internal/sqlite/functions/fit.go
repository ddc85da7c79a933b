package functions

import (
	"bytes"
	"errors"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/budget"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/option"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn"
	"github.com/sqlite-dtree/sqlite-dtree/internal/learn/options"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/row"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/ingest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A fit is tree_fit's state: it gathers a group's rows, and trains at the end.
type fit struct {
	*session
	records     *ingest.Records
	parser      row.Parser
	label       string
	isNamed     bool // the user chose the label's name
	options     options.Options
	optionsText []byte
}

func treeFit(s *session) host.Aggregate { return &fit{session: s} }

func (f *fit) Step(args []value.Value) (err error) {
	if options := optional(args, 2); f.records == nil {
		if f.options, err = trainingOptions(options, option.Fields{"label": &f.label}); err != nil {
			return err
		}
		f.isNamed = f.label != ""
		if !f.isNamed {
			f.label = "label"
		}
		f.records, f.optionsText = ingest.NewRecords(f.label, budget.New(f.options.MaxMemoryMB)), bytes.Clone(options.Bytes())
	} else if !bytes.Equal(options.Bytes(), f.optionsText) {
		return errors.New("the options differ from row to row; give every row of a group the same")
	}
	if value.IsNull(args[0]) || value.IsNull(args[1]) {
		f.records.Skip()
		return nil
	}
	fields, err := f.parser.Parse(args[1])
	if err != nil {
		return err
	}
	for _, field := range fields {
		if field.Form == row.Nested {
			return errNested(field.Name)
		}
		if !f.isNamed && bytes.EqualFold(field.Name, []byte(f.label)) && field.Value.String() != args[0].String() {
			return errors.New(`the row has a key "label", which is also what the label is called; name that with the option "label"`)
		}
		if err := f.records.Add(field.Name, field.Value); err != nil {
			return err
		}
	}
	return f.records.End(args[0])
}

// Value is NULL for a group with nothing to learn from, as for any aggregate.
func (f *fit) Value() (value.Value, error) {
	if f.records == nil || f.records.Len() == 0 {
		return value.Value{}, nil
	}
	m, err := learn.Train(f.context(), f.records, f.label, f.options)
	if errors.Is(err, ingest.ErrNoRows) {
		return value.Value{}, nil
	} else if err != nil {
		return value.Value{}, err
	}
	f.warn(m.Report.Warnings...)
	stored, err := m.Encode()
	return value.Blob(stored), err
}
