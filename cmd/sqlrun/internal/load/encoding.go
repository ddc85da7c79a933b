package load

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func encodingNamed(name string) (encoding.Encoding, error) {
	spelled := strings.NewReplacer("cp936", "gbk", "cp932", "shift_jis", "latin-1", "latin1", "utf16", "utf-16", "-sig", "").Replace(strings.ToLower(name))
	e, err := htmlindex.Get(spelled)
	if err != nil {
		return nil, fmt.Errorf("no encoding %q; try utf-8, utf-16le, gb18030, big5, shift_jis, euc-kr or windows-1252", name)
	}
	if strings.HasPrefix(spelled, "utf-16") {
		return unicode.UTF16(unicode.Endianness(spelled != "utf-16be"), unicode.UseBOM), nil
	}
	return e, nil
}

// asText returns a way to read the file as UTF-8, without a byte-order mark.
func (in *input) asText(name string, said *notes) (open func() io.Reader, err error) {
	e, err := in.encoding(name, said)
	if err != nil {
		return nil, err
	}
	open = func() io.Reader {
		text := in.open()
		if e != unicode.UTF8 {
			text = transform.NewReader(text, e.NewDecoder())
		}
		buffered := bufio.NewReader(text)
		for start, _ := buffered.Peek(3); string(start) == "\ufeff"; start, _ = buffered.Peek(3) {
			buffered.Discard(3)
		}
		return buffered
	}
	if e == unicode.UTF8 && name == "" && !in.startsWith("\ufeff") {
		return open, nil // checked in the guessing
	}
	// A decoder turns what it cannot read into U+FFFD, without a word.
	line, _, err := findLines(open(), 1, func(text []byte) bool {
		return !utf8.Valid(text) || e != unicode.UTF8 && bytes.Contains(text, []byte("\ufffd"))
	})
	if line > 0 {
		return nil, fmt.Errorf("line %d is not valid %v; name the right encoding with --encoding", line, e)
	}
	return open, err
}

// encoding asks the library about any text that is not UTF-8.
func (in *input) encoding(name string, said *notes) (encoding.Encoding, error) {
	if name != "" {
		return encodingNamed(name)
	}
	line, sample, err := findLines(in.open(), 1<<16, func(text []byte) bool { return !utf8.Valid(text) })
	if head := in.head(4096); bytes.IndexByte(head, 0) >= 0 { // which lines would cut in the middle of a character
		sample = head
	}
	// The library is sure of two old Cyrillic codes also where it sees Windows-1251 or a little GBK.
	const sure, clearLead = 0.7, 0.1
	guesses := append(chardet.DetectAll(sample), chardet.Result{}, chardet.Result{})
	e, _ := lookup.LookupEncoding(strings.Replace(guesses[0].Charset, "ISO-8859-1", "Windows-1252", 1)) // which adds € and quotes to it
	switch isWide := strings.HasPrefix(guesses[0].Charset, "UTF-16") || strings.HasPrefix(guesses[0].Charset, "UTF-32"); {
	case isWide:
		return e, err
	case line == 0 || isBinary(in.head(sniffBytes)) || in.startsWith("\ufeff"):
		return unicode.UTF8, err
	case e == nil || e == charmap.MacintoshCyrillic || e == charmap.KOI8R || guesses[0].Confidence < sure || guesses[0].Confidence-guesses[1].Confidence < clearLead:
		return nil, fmt.Errorf("line %d is not UTF-8, and the encoding is in doubt; name it with --encoding, such as windows-1252, windows-1251, gbk, big5 or shift_jis", line)
	}
	// Lines that are UTF-8 beyond ASCII would be garbled. In a code of two bytes, a few are so by chance.
	other, utf8Lines, err := findLines(in.open(), 1<<16, func(text []byte) bool { return utf8.Valid(text) && utf8.RuneCount(text) < len(text) })
	if _, isOneByte := e.(*charmap.Charmap); other > 0 && (isOneByte || len(utf8Lines) > len(sample)) {
		return nil, fmt.Errorf("line %d is UTF-8, but line %d is not; mend the file, or name its encoding with --encoding", other, line)
	}
	said.add("The file is not UTF-8, and is read as %v; if that is wrong, use --encoding.", e)
	return e, err
}

// findLines gives the number of the first line that matches, or 0, and about
// that many bytes of such lines.
func findLines(text io.Reader, enough int, matches func([]byte) bool) (first int, found []byte, err error) {
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 1<<16), 4*pieceBytes)
	endsLine := true
	lines.Split(func(text []byte, atEnd bool) (size int, line []byte, err error) {
		size, line, err = splitLines(text, atEnd)
		endsLine = size > 0
		if size == 0 && len(text) > pieceBytes {
			size = pieceBytes
			for size > pieceBytes-utf8.UTFMax && !utf8.RuneStart(text[size]) {
				size--
			}
			line = text[:size]
		}
		return size, line, err
	})
	for number := 1; len(found) < enough && lines.Scan(); {
		if matches(lines.Bytes()) {
			found, first = append(append(found, lines.Bytes()...), '\n'), cmp.Or(first, number)
		}
		if endsLine {
			number++
		}
	}
	return first, found, lines.Err()
}

// pieceBytes is how much of a line is looked at in one piece, as a JSON file may be all one line.
const pieceBytes = 1 << 20

// splitLines is bufio.ScanLines that also knows a lone CR.
func splitLines(text []byte, atEnd bool) (size int, line []byte, err error) {
	size, line, err = bufio.ScanLines(text, atEnd)
	if size == 0 {
		text = text[:max(0, len(text)-1)] // a last CR may be half of a CRLF
	} else {
		text = line
	}
	if at := bytes.IndexByte(text, '\r'); at >= 0 {
		return at + 1, text[:at], nil
	}
	return size, line, err
}

// isBinary wants more than a NUL, as fixed-width exports pad their texts with those.
func isBinary(head []byte) bool {
	head = head[:min(len(head), 1024)]
	return bytes.HasPrefix(head, []byte("%PDF-")) || bytes.IndexByte(head, 0) >= 0 &&
		(head[0] == 0 || bytes.ContainsAny(head, "\x01\x02\x03\x04\x05\x06\x07\x08"))
}
