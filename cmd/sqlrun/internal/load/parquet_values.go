package load

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// converter reads a value by its logical type, or else by its physical one. A
// decimal is a text if asText, and else rounded is told when it loses digits.
func converter(t parquet.Type, asText bool, rounded func(digits string)) func(parquet.Value) value.Value {
	var logical format.LogicalTypeValue
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	return func(v parquet.Value) value.Value {
		switch logical := logical.(type) {
		case *format.StringType, *format.EnumType, *format.JsonType:
			return value.TextBytes(v.ByteArray())
		case *format.UUIDType:
			b := v.ByteArray()
			return value.Text(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
		case *format.DateType:
			return isoText(time.Unix(int64(v.Int32())*86400, 0).UTC(), false)
		case *format.TimestampType:
			return isoText(instant(v.Int64(), logical.Unit), true)
		case *format.TimeType:
			return value.Text(instant(signed(v), logical.Unit).Format("15:04:05.999999999"))
		case *format.DecimalType:
			return decimal(v, int(logical.Scale), asText, rounded)
		case *format.Float16Type:
			return value.Float(halfFloat(binary.LittleEndian.Uint16(v.ByteArray())))
		case *format.IntType:
			if !logical.IsSigned && v.Kind() == parquet.Int32 {
				return value.Int(int64(v.Uint32()))
			} else if !logical.IsSigned && v.Int64() < 0 {
				return value.Text(strconv.FormatUint(v.Uint64(), 10))
			}
		}
		return physical(v)
	}
}

func physical(v parquet.Value) value.Value {
	switch v.Kind() {
	case parquet.Boolean:
		return value.Bool(v.Boolean())
	case parquet.Int32, parquet.Int64:
		return value.Int(signed(v))
	case parquet.Float: // 0.1 and not 0.10000000149
		x, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v.Float()), 'g', -1, 32), 64)
		return value.Float(x)
	case parquet.Double:
		return value.Float(v.Double())
	case parquet.Int96: // Spark's timestamp: nanoseconds, and a Julian day
		const unixEpoch = 2440588
		t := v.Int96()
		return isoText(time.Unix((int64(t[2])-unixEpoch)*86400, int64(t[1])<<32|int64(t[0])).UTC(), true)
	}
	return value.Blob(v.ByteArray())
}

func signed(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func instant(n int64, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(n).UTC()
	case *format.MicroSeconds:
		return time.UnixMicro(n).UTC()
	}
	return time.Unix(0, n).UTC()
}

func decimal(v parquet.Value, scale int, asText bool, rounded func(string)) value.Value {
	n := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		n.SetInt64(signed(v))
	} else if b := v.ByteArray(); n.SetBytes(b).Sign() > 0 && b[0] >= 0x80 { // two's complement
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	switch {
	case scale == 0 && n.IsInt64():
		return value.Int(n.Int64())
	case scale == 0:
		return value.Text(n.String())
	}
	scientific := fmt.Sprintf("%ve%d", n, -scale)
	x, _ := strconv.ParseFloat(scientific, 64)
	const alwaysKept = 15
	if asText || len(strings.Trim(n.String(), "-0")) > alwaysKept {
		exact, ok := new(big.Rat).SetString(scientific)
		if !ok { // the scale is absurd
			return value.Float(x)
		} else if asText {
			return value.Text(exact.FloatString(scale))
		}
		if kept, ok := new(big.Rat).SetString(value.FormatNumber(x)); !ok || kept.Cmp(exact) != 0 {
			rounded(exact.FloatString(scale))
		}
	}
	return value.Float(x)
}

// halfFloat is here because parquet-go does not export its own.
func halfFloat(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 31 && fraction == 0:
		return math.Inf(int(sign))
	case exponent == 31:
		return math.NaN()
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	}
	return sign * math.Ldexp(1024+fraction, exponent-25)
}
