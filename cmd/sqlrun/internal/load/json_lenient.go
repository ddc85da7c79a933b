package load

import (
	"bufio"
	"bytes"
)

// lenientJSON makes JSON of what programs and people write in its place:
// Python's NaN and Infinity, comments, a Markdown fence, and a comma
// after the last item.
type lenientJSON struct {
	text              *bufio.Reader
	inString, escaped bool
	pending           []byte
	stringBytes       int
}

func (l *lenientJSON) Read(out []byte) (n int, err error) {
	for n < len(out) && err == nil {
		if len(l.pending) > 0 {
			out[n], l.pending, n = l.pending[0], l.pending[1:], n+1
			continue
		}
		var c byte
		if c, err = l.text.ReadByte(); err != nil {
			break
		}
		if l.inString {
			l.stringBytes++
			if l.stringBytes > maxRowBytes {
				return n, errLongRow
			}
			l.inString, l.escaped = c != '"' || l.escaped, c == '\\' && !l.escaped
		} else {
			l.inString, l.stringBytes, c = c == '"', 0, l.mend(c)
		}
		out[n], n = c, n+1
	}
	return n, err
}

// mend returns what to put for a byte outside strings, leaving any more in pending.
func (l *lenientJSON) mend(c byte) byte {
	follows := func(rest string) bool {
		next, _ := l.text.Peek(len(rest))
		if string(next) == rest {
			l.text.Discard(len(rest))
		}
		return string(next) == rest
	}
	switch {
	case c == 'N' && follows("aN"):
		l.pending = []byte("ull")
		return 'n'
	case c == 'I' && follows("nfinity"):
		l.pending = []byte("e999")
		return '9'
	case c == '/' && follows("/"), c == '`' && follows("``"):
		l.text.ReadString('\n')
		return '\n'
	case c == ',':
		next, _ := l.text.Peek(80)
		next = bytes.TrimLeft(next, " \t\r\n")
		if len(next) > 0 && (next[0] == ']' || next[0] == '}') {
			return ' '
		}
	}
	return c
}
