package value

import (
	"bytes"
	"math"
	"strconv"
)

// ParseNumber reads text that plainly spells a number, such as "22", " 7.25"
// or "1e-3". Codes do not: "007", or more digits than an INTEGER holds.
func ParseNumber(text []byte) (Value, bool) {
	text = trimSpaces(text)
	rest := trimSign(text)
	integer := CountDigits(rest)
	if integer > 1 && rest[0] == '0' {
		return Value{}, false
	}
	rest = rest[integer:]
	if len(rest) == 0 && 0 < integer && integer < 10 && integer == len(text) {
		return Int(int64(digitsValue(text))), true
	} else if len(rest) == 0 {
		n, err := strconv.ParseInt(string(text), 10, 64)
		return Int(n), err == nil
	}
	fraction := 0
	if rest[0] == '.' {
		fraction = CountDigits(rest[1:])
		rest = rest[1+fraction:]
	}
	if len(rest) > 1 && (rest[0] == 'e' || rest[0] == 'E') {
		rest = trimSign(rest[1:])
		rest = rest[CountDigits(rest):]
	}
	if len(rest) > 0 || integer+fraction == 0 {
		return Value{}, false
	}
	x, err := strconv.ParseFloat(string(text), 64)
	return Float(x), err == nil
}

// AsNumber is v if it is a number, or the number that its text spells.
func AsNumber(v Value) (Value, bool) {
	if v.kind == TextType {
		return ParseNumber(v.Bytes())
	}
	return v, IsNumber(v)
}

// FormatNumber spells x in the fewest digits that read back as x.
func FormatNumber(x float64) string {
	switch size := math.Abs(x); {
	case math.IsInf(x, 1):
		return "9e999"
	case math.IsInf(x, -1):
		return "-9e999"
	case size != 0 && (size < 1e-5 || size >= 1e15):
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Round keeps that many significant digits of x.
func Round(x float64, digits int) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	if err != nil {
		return x
	}
	return rounded
}

// Position is where a number stands against thresholds. It is finite, and
// Position(v) ≤ t exactly when SQLite says v ≤ t, so a large integer rounds up.
func Position(v Value) float64 {
	x := v.Float()
	switch {
	case math.Abs(x) < 1<<53:
		return x + 0 // −0 is 0
	case v.kind == IntType && x < 1<<63 && int64(x) < v.Int():
		return math.Nextafter(x, math.Inf(1))
	}
	return max(-math.MaxFloat64, min(x, math.MaxFloat64))
}

// IsBlank reports whether v is a text of nothing but spaces.
func IsBlank(v Value) bool { return v.kind == TextType && len(trimSpaces(v.Bytes())) == 0 }

func trimSpaces(text []byte) []byte {
	if n := len(text); n > 0 && text[0] != ' ' && text[n-1] != ' ' {
		return text
	}
	return bytes.Trim(text, " ")
}

func trimSign(text []byte) []byte {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

// CountDigits is how many digits a text starts with.
func CountDigits(text []byte) int {
	n := 0
	for n < len(text) && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	return n
}

// Percent spells a share as a whole percentage. It says 0% or 100% only if that is exact.
func Percent(share float64) string {
	if share > 0 && share < 1 {
		share = max(0.01, min(share, 0.99))
	}
	return strconv.Itoa(int(math.Round(100*share))) + "%"
}

// FinePercent keeps two digits of a small share, too.
func FinePercent(share float64) string {
	if share > 0 && share < 0.095 {
		return FormatNumber(Round(100*share, 2)) + "%"
	}
	return Percent(share)
}
