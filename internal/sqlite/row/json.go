package row

import (
	"bytes"
	"encoding/json"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// JSON is read here, not by encoding/json, because a row is parsed for every
// prediction: this allocates nothing, and keeps bytes that are not UTF-8.

func (p *Parser) parseJSON(text []byte) bool {
	text, ok := expect(text, '{')
	if !ok {
		return false
	}
	for more := !bytes.HasPrefix(skipSpace(text), []byte("}")); more; text, more = expect(text, ',') {
		f := p.add()
		if f.Name, text, ok = p.jsonString(skipSpace(text)); !ok {
			return false
		}
		if text, ok = expect(text, ':'); !ok {
			return false
		}
		if text, ok = p.jsonValue(f, skipSpace(text)); !ok {
			return false
		}
	}
	text, ok = expect(text, '}')
	return ok && len(skipSpace(text)) == 0
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' && (text[0] == ' ' || text[0] == '\n' || text[0] == '\t' || text[0] == '\r') {
		text = text[1:]
	}
	return text
}

func expect(text []byte, c byte) (rest []byte, found bool) {
	text = skipSpace(text)
	if len(text) > 0 && text[0] == c {
		return text[1:], true
	}
	return text, false
}

func (p *Parser) jsonValue(f *Field, text []byte) (rest []byte, ok bool) {
	if len(text) == 0 {
		return nil, false
	}
	switch text[0] {
	case '"':
		content, rest, ok := p.jsonString(text)
		f.Value = value.TextBytes(content)
		return rest, ok
	case 'n':
		return bytes.CutPrefix(text, []byte("null"))
	case 't':
		f.Value, f.Form = value.Int(1), Bool
		return bytes.CutPrefix(text, []byte("true"))
	case 'f':
		f.Value, f.Form = value.Int(0), Bool
		return bytes.CutPrefix(text, []byte("false"))
	case '{', '[':
		var nested json.RawMessage
		err := json.NewDecoder(bytes.NewReader(text)).Decode(&nested)
		f.Form = Nested
		return text[len(nested):], err == nil
	}
	end := 0
	for end < len(text) && ('-' <= text[end] && text[end] <= '9' || text[end] == '+' || text[end]|0x20 == 'e') {
		end++
	}
	f.Value, ok = jsonNumber(text[:end])
	return text[end:], ok
}

// jsonNumber also reads what is too large for its type, as SQLite does: a long
// integer as a REAL, and 9e999 as infinity.
func jsonNumber(text []byte) (value.Value, bool) {
	if v, ok := value.ParseNumber(text); ok {
		return v, true
	}
	x, err := strconv.ParseFloat(string(text), 64)
	return value.Float(x), (err == nil || x != 0) && json.Valid(text)
}

func (p *Parser) jsonString(text []byte) (content, rest []byte, ok bool) {
	if len(text) == 0 || text[0] != '"' {
		return nil, nil, false
	}
	escaped := false
	for end := 1; end < len(text); end++ {
		switch text[end] {
		case '\\':
			escaped, end = true, end+1
		case '"':
			if content, ok = text[1:end], true; escaped {
				content, ok = p.unescape(content)
			}
			return content, text[end+1:], ok
		}
	}
	return nil, nil, false
}

// unescape undoes JSON's escapes, and the few that JSON5 adds.
func (p *Parser) unescape(text []byte) ([]byte, bool) {
	start := len(p.arena)
	for {
		plain, rest, found := bytes.Cut(text, []byte(`\`))
		p.arena = append(p.arena, plain...)
		if !found {
			return p.arena[start:], true
		} else if len(rest) == 0 {
			return nil, false
		}
		r, ok := rune(0), true
		if i := bytes.IndexByte([]byte(`"\/'bfnrtv0`), rest[0]); i >= 0 {
			r, text = rune("\"\\/'\b\f\n\r\t\v\x00"[i]), rest[1:]
		} else if r, text, ok = hexEscape(rest); !ok {
			return nil, false
		}
		if utf16.IsSurrogate(r) && len(text) > 1 && text[0] == '\\' {
			if low, after, ok := hexEscape(text[1:]); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
				r, text = utf16.DecodeRune(r, low), after
			}
		}
		p.arena = utf8.AppendRune(p.arena, r)
	}
}

// hexEscape reads uXXXX or xXX.
func hexEscape(text []byte) (r rune, rest []byte, ok bool) {
	end := 5
	if text[0] == 'x' {
		end = 3
	} else if text[0] != 'u' {
		return 0, nil, false
	}
	if len(text) < end {
		return 0, nil, false
	}
	n, err := strconv.ParseUint(string(text[1:end]), 16, 16)
	return rune(n), text[end:], err == nil
}
