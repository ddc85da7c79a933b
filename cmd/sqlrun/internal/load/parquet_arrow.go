package load

import (
	"encoding/base64"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"
)

// Parquet has no type for a duration. Arrow, and so pandas and Polars, writes a
// plain integer, and says what it is in a schema of its own in the metadata.

// durationUnits gives the unit of each top-level column that Arrow calls a duration.
func durationUnits(file *parquet.File) (units map[string]string) {
	// The field numbers of Arrow's Message.fbs and Schema.fbs.
	const messageHeader, schemaFields, fieldName, fieldTypeTag, fieldType, durationTag, durationUnit = 2, 1, 0, 2, 3, 18, 0
	encoded, _ := file.Lookup("ARROW:schema")
	message, _ := base64.StdEncoding.DecodeString(encoded)
	const prefix = 8 // a marker and a length
	if len(message) <= prefix {
		return nil
	}
	defer func() { recover() }() // a damaged schema only costs the warning
	message, units = message[prefix:], map[string]string{}
	slot := func(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }
	offset := func(t flatbuffers.Table, field int) flatbuffers.UOffsetT {
		return flatbuffers.UOffsetT(t.Offset(slot(field)))
	}
	table := func(at flatbuffers.UOffsetT) flatbuffers.Table {
		return flatbuffers.Table{Bytes: message, Pos: at + flatbuffers.GetUOffsetT(message[at:])}
	}
	root := table(0)
	schema := table(root.Pos + offset(root, messageHeader))
	fields := offset(schema, schemaFields)
	for i := range schema.VectorLen(fields) {
		field := table(schema.Vector(fields) + flatbuffers.UOffsetT(4*i))
		if field.GetUint8Slot(slot(fieldTypeTag), 0) == durationTag {
			duration := table(field.Pos + offset(field, fieldType))
			units[field.String(field.Pos+offset(field, fieldName))] = [...]string{"seconds", "milliseconds", "microseconds", "nanoseconds"}[duration.GetInt16Slot(slot(durationUnit), 1)]
		}
	}
	return units
}
