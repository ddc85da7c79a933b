package load

import (
	"cmp"
	"fmt"
	"io"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// sniffBytes is how much of a file its format and delimiter are guessed from.
const sniffBytes = 256 << 10

var excelSeparator = pattern.Lazy(`^"?sep=([^\r\n"])"?[,;\t]*(\r\n?|\n)`)

func newCSV(open func() io.Reader, head []byte, options Options, extension string, said *notes) (reader, error) {
	skip, delimiter := 0, options.Delimiter
	if match := excelSeparator().FindSubmatch(head); match != nil && len(match[1]) == 1 {
		skip, delimiter = len(match[0]), cmp.Or(delimiter, string(match[1]))
	}
	if delimiter == "" {
		delimiter = string(sniffDelimiter(head, extension, options.Quote))
		if isSpaced(head, delimiter, options.Quote, said) {
			delimiter = spaces
		}
	}
	format := style{unit: "line", delimiter: newScanner(nil, delimiter, "").delimiter, isSpaced: delimiter == spaces}
	return newGrid(format, options, said, func(visit func(int, []value.Value) error) error {
		text := open()
		if format.isSpaced { // a table copied from a web page is aligned with no-break spaces
			text = transform.NewReader(text, runes.If(runes.Predicate(func(r rune) bool { return r == '\u00a0' }), runes.Map(func(rune) rune { return ' ' }), nil))
		}
		io.CopyN(io.Discard, text, int64(skip))
		s := newScanner(text, delimiter, options.Quote)
		s.line = min(skip, 1)
		for {
			row, line, err := s.next()
			if err == io.EOF {
				return nil
			} else if err != nil {
				return err
			}
			if options.Quote == "" && s.line > line && s.hasSwallowedRows() {
				return fmt.Errorf("a quote joins lines %d to %d into one row, though they look like whole rows; if quotes are plain text in this file, use --quote none, and if the cell is meant, --quote double", line, s.line)
			}
			if err := visit(line, row); err != nil {
				return err
			}
		}
	})
}

// sniffDelimiter picks the delimiter that gives most rows the same number of
// cells, more than one. A comma loses a tie, as it also turns up in numbers.
func sniffDelimiter(head []byte, extension, quote string) byte {
	best, bestScore := byte(','), 0.0
	if extension == ".tsv" || extension == ".tab" {
		best = '\t'
	}
	for _, delimiter := range []byte("\t;|,") {
		sample, _ := sampleRows(head, string(delimiter), quote) // the rows before any error
		rows, byWidth := len(sample), map[int]int{}
		firstSplits := rows > 0 && len(sample[0]) > 1
		for _, row := range sample {
			byWidth[len(row)]++
		}
		alike := 0
		for width, count := range byWidth {
			if width > 1 {
				alike = max(alike, count)
			}
		}
		// Rows that split unevenly still speak for a delimiter, if less.
		score := float64(alike+rows-byWidth[1]) / float64(2*max(rows, 1))
		if firstSplits {
			score += 0.1
		}
		if score > bestScore && (firstSplits || score > 0.3 && alike > 1) {
			best, bestScore = delimiter, score
		}
	}
	return best
}
