package load

import (
	"bytes"
	"io"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// isSpaced reports whether text that the delimiter does not divide is plainly a
// table parted by spaces. Names and addresses have spaces too, so the same number
// of words on each line is not enough: they must also be quoted, aligned or numbers.
func isSpaced(head []byte, delimiter, quote string, said *notes) bool {
	if len(head) >= sniffBytes {
		head = head[:bytes.LastIndexAny(head, "\r\n")+1]
	}
	delimited, _ := sampleRows(head, delimiter, quote)
	head = bytes.ReplaceAll(head, []byte("\u00a0"), []byte(" "))
	rows, err := sampleRows(head, spaces, quote)
	if err != nil || len(rows) < 2 || slices.ContainsFunc(delimited[:min(1, len(delimited))], func(row []value.Value) bool { return len(row) > 1 }) {
		return false
	}
	header, body, width := rows[0], rows[1:], len(rows[1])
	isEven := !slices.ContainsFunc(body, func(row []value.Value) bool { return len(row) != width })
	isQuoted := slices.ContainsFunc(header, value.IsQuoted) && (len(header) > 1 || value.IsQuoted(body[0][0]))
	if !isEven || width < 2 || len(header) != width && (len(header) != width-1 || width == 2 && !isQuoted) {
		return false
	}
	numeric := 0
	for column := range width {
		isWord := func(row []value.Value) bool {
			_, isNumber := value.AsNumber(row[column])
			return !isNumber && !meansNull(row[column].Bytes())
		}
		if !slices.ContainsFunc(body, isWord) {
			numeric++
		}
	}
	isOneNumber := len(delimited) > 1 && !slices.ContainsFunc(delimited[1:], func(row []value.Value) bool { return !decimalComma.grouped().Match(row[0].Bytes()) })
	isAligned := 2*len(alignedLine().FindAll(head, len(rows))) > len(rows)
	if !isOneNumber && (isQuoted || isAligned || numeric >= 2) {
		return true
	}
	if !isOneNumber && len(header) > 1 && (numeric > 0 || width > 2) {
		said.add("The file is read as one column, though each line has %d words; if they are columns, use --delimiter space.", width)
	}
	return false
}

var alignedLine = pattern.Lazy(`(?m)^.*\S  +\S`)

// sampleRows is the first rows that are not blank.
func sampleRows(head []byte, delimiter, quote string) (rows [][]value.Value, err error) {
	const enough = 200
	for s := newScanner(bytes.NewReader(head), delimiter, quote); len(rows) < enough; {
		row, _, err := s.next()
		if err == io.EOF {
			break
		} else if err != nil {
			return rows, err
		}
		if filled(row) > 0 {
			rows = append(rows, value.CloneAll(row))
		}
	}
	return rows, nil
}
