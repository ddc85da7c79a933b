package load

import (
	"encoding/base64"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/parquet-go/parquet-go"
)

// Parquet has no type for a duration. Arrow, and so pandas and Polars, writes a
// plain integer, and says what it is in a schema of its own in the metadata.

// durationUnits gives the unit of each top-level column that Arrow calls a duration.
func durationUnits(file *parquet.File) (units map[string]string) {
	encoded, _ := file.Lookup("ARROW:schema")
	defer func() { recover() }() // a damaged schema only costs the warning
	arrows, err := ipc.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		return nil
	}
	defer arrows.Release()
	units = map[string]string{}
	for _, field := range arrows.Schema().Fields() {
		if duration, ok := field.Type.(*arrow.DurationType); ok {
			units[field.Name] = [...]string{"seconds", "milliseconds", "microseconds", "nanoseconds"}[duration.Unit]
		}
	}
	return units
}
