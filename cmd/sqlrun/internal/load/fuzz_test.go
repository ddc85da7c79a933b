package load

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

func FuzzSniff(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,2\n", "sep=;\r\na;b\r\n1,5;1.234,5\r\n", "Title\n\n# c\na\tb\tc\n\"x\"\"\ny\"\t31/01/2024\t$5\n",
		"a|b\r\"x\" y|5'11\"\r", "a,b\n1,\"x\n", "```\n,\n８,−1\n```",
	} {
		f.Add(seed, uint8(1))
	}
	f.Fuzz(func(t *testing.T, text string, shape uint8) {
		convertAll(text)
		readBack(t, strings.Split(text, "\n"), 2+int(shape%4), ",;\t|"[shape/4%4])
	})
}

// convertAll takes any text as far as the insert. It may be refused, but must not panic.
func convertAll(text string) {
	r, err := newCSV(func() io.Reader { return strings.NewReader(text) }, []byte(text), Options{}, "", new(notes))
	if err != nil {
		return
	}
	if columns, err := survey(r, Options{}, new(notes)); err == nil {
		r.each(func(line int, row []value.Value) error {
			convert(row, columns, make([]value.Value, len(columns)))
			return nil
		})
	}
}

// readBack writes cells below a header with encoding/csv, and sniffs and scans them.
func readBack(t *testing.T, cells []string, width int, delimiter byte) {
	for i, cell := range cells {
		// Padding is trimmed on purpose. A tilde stands for a line break in a cell.
		cells[i] = strings.ReplaceAll(strings.Trim(cell, " \t\u00a0\u3000\u200b\ufeff\x1a\x00"), "~", "\n")
	}
	cells = append(cells, make([]string, width-len(cells)%width)...)
	want := slices.Collect(slices.Chunk(append(strings.Split("abcde"[:width], ""), cells...), width))
	var file bytes.Buffer
	w := csv.NewWriter(&file)
	w.Comma = rune(delimiter)
	check(t, w.WriteAll(want))

	s := newScanner(bytes.NewReader(file.Bytes()), string(sniffDelimiter(file.Bytes(), "", "")), "")
	for _, wantRow := range want {
		row, _, err := s.next()
		if err != nil || !slices.EqualFunc(row, wantRow, func(v value.Value, cell string) bool { return string(v.Bytes()) == cell }) {
			t.Fatalf("%q split at %q: got %q and error %v, want %q", file.String(), s.delimiter, row, err, wantRow)
		}
	}
	if _, _, err := s.next(); err != io.EOF {
		t.Fatalf("%q: got %v at the end", file.String(), err)
	}
}
