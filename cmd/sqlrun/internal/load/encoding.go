package load

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

func encodingNamed(name string) (encoding.Encoding, error) {
	spelled := strings.NewReplacer("cp936", "gbk", "cp932", "shift_jis", "latin-1", "latin1", "utf16", "utf-16", "-sig", "").Replace(strings.ToLower(name))
	e, err := htmlindex.Get(spelled)
	if err != nil {
		return nil, fmt.Errorf("no encoding %q; try utf-8, utf-16le, gb18030, big5, shift_jis, euc-kr or windows-1252", name)
	}
	return e, nil
}

// marks are the byte-order marks. unicode.BOMOverride knows neither UTF-32's nor GB18030's.
var marks = []struct {
	mark     string
	encoding encoding.Encoding
}{
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{"\xef\xbb\xbf", unicode.UTF8},
	{"\x84\x31\x95\x33", simplifiedchinese.GB18030},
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

func (in *input) encoding(name string, said *notes) (encoding.Encoding, error) {
	for _, m := range marks {
		if in.startsWith(m.mark) && (name == "" || strings.HasPrefix(strings.ToLower(name), "utf")) {
			return m.encoding, nil
		}
	}
	if name != "" {
		return encodingNamed(name)
	}
	if order, ok := zeroBytes(in.head(4096)); ok {
		said.add("The file has no byte-order mark, and is read as UTF-16; if that is wrong, use --encoding.")
		return unicode.UTF16(order, unicode.IgnoreBOM), nil
	}
	line, sample, err := findLines(in.open(), 1<<16, func(text []byte) bool { return !utf8.Valid(text) })
	if line == 0 || isBinary(in.head(sniffBytes)) {
		return unicode.UTF8, err
	}
	guess := encoding.Encoding(charmap.Windows1252)
	if isChinese(sample) {
		guess = simplifiedchinese.GB18030
	}
	// Lines that are UTF-8 beyond ASCII would be garbled by either guess.
	other, utf8Lines, err := findLines(in.open(), 1<<16, func(text []byte) bool { return utf8.Valid(text) && utf8.RuneCount(text) < len(text) })
	if other > 0 && (guess == charmap.Windows1252 || len(utf8Lines) > len(sample)) {
		return nil, fmt.Errorf("line %d is UTF-8, but line %d is not; mend the file, or name its encoding with --encoding", other, line)
	}
	said.add("The file is not UTF-8, and is read as %v; if that is wrong, use --encoding.", guess)
	return guess, err
}

// zeroBytes finds UTF-16 by the zero in every other byte of its ASCII.
func zeroBytes(head []byte) (order unicode.Endianness, ok bool) {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	most, fewest := max(zeros[0], zeros[1]), min(zeros[0], zeros[1])
	return zeros[1] > zeros[0], most > max(2, len(head)/16) && most > 8*fewest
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

// isChinese tells GBK from Windows-1252. Common Chinese characters are pairs
// of high bytes; Western accents stand alone, or inside words of ASCII letters.
func isChinese(sample []byte) bool {
	if text, err := simplifiedchinese.GB18030.NewDecoder().Bytes(sample); err != nil || bytes.Contains(text, []byte("\ufffd")) {
		return false
	}
	isLetter := func(i int) bool { return 0 <= i && i < len(sample) && 'a' <= sample[i] && sample[i] <= 'z' }
	common, others := 0, 0
	for i := 0; i+1 < len(sample); i++ {
		if sample[i] < 0x80 {
			continue
		}
		if sample[i] >= 0xa1 && sample[i+1] >= 0xa1 && !isLetter(i-1) && !isLetter(i+2) {
			common++
		} else {
			others++
		}
		i++
	}
	return common > others
}
