package load

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// An arffReader reads Weka's format: @attribute lines that name and type the
// columns, and then after @data a row on each line.
type arffReader struct {
	open     func() io.Reader
	names    []string
	declared []string
	numeric  []bool
	dates    []*datePattern // nil but for a date that declares one
	zeros    []value.Value  // what a sparse row leaves out
	dataLine int
}

var (
	startsAsARFF  = pattern.Lazy(`(?i)^(\s|%.*)*@relation\s`)
	arffAttribute = pattern.Lazy(`(?i)^@attribute\s+('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s{]+)\s*(\{.*\}|[a-z]+)`)
)

func isARFF(head []byte) bool { return startsAsARFF().Match(head) }

func newARFF(open func() io.Reader, said *notes) (reader, error) {
	r := &arffReader{open: open}
	err := r.eachLine(func(number int, line string) error {
		switch word := strings.ToLower(strings.Fields(line)[0]); word {
		case "@relation":
			return nil
		case "@data":
			r.dataLine = number
			return io.EOF
		}
		return r.declare(line, said)
	})
	if err == nil {
		return nil, errors.New("the ARFF file has no @data line")
	} else if r.dataLine == 0 {
		return nil, err
	}
	return r, nil
}

// eachLine visits the lines that are neither blank nor comments.
func (r *arffReader) eachLine(visit func(number int, line string) error) error {
	lines := bufio.NewScanner(r.open())
	lines.Buffer(nil, maxRowBytes)
	lines.Split(splitLines)
	number := 1
	for ; lines.Scan(); number++ {
		if line := strings.TrimSpace(lines.Text()); line != "" && line[0] != '%' {
			if err := visit(number, line); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", number, errLongRow)
	}
	return lines.Err()
}

func (r *arffReader) declare(line string, said *notes) error {
	match := arffAttribute().FindStringSubmatch(line)
	if match == nil {
		return fmt.Errorf("expected @attribute with a name and a type, or @data, but got %s", suggest.Quote(line))
	}
	name, _ := arffCells(match[1])
	name = append(name, value.Text(match[1])) // should it read as a comment
	kind, declared, zero := strings.ToLower(match[2]), "TEXT", value.Value{}
	var pattern *datePattern
	switch {
	case kind == "numeric" || kind == "integer" || kind == "real":
		declared, zero = map[string]string{"real": "REAL"}[kind], value.Int(0)
	case kind == "date":
		spelled, err := arffCells(line[len(match[0]):])
		if err != nil {
			return err
		}
		if len(spelled) > 0 {
			pattern = newDatePattern(spelled[0].String())
			if pattern == nil {
				said.add("The date pattern %s of column %s is not applied, as it lacks yyyy or M, or has rare letters.", suggest.Quote(spelled[0].String()), suggest.Quote(name[0].String()))
			}
		}
		declared = ""
	case kind[0] == '{':
		values, rest, err := arffCellsBefore(match[2][1:], '}')
		if err != nil {
			return err
		} else if !strings.HasPrefix(rest, "}") {
			return errors.New("a % inside the braces starts a comment; put quotes around a value that holds one")
		} else if len(values) > 0 {
			zero = values[0]
		}
		if len(values) > 2 && countNumbers(values) == len(values) {
			said.add(`Column %s holds categories that look like numbers; to train on them as categories, list it in "categorical".`, suggest.Quote(name[0].String()))
		}
	case kind != "string":
		return fmt.Errorf("an attribute of the type %s cannot be a column; flatten it in Weka first", suggest.Quote(kind))
	}
	r.names, r.declared = append(r.names, name[0].String()), append(r.declared, declared)
	r.numeric, r.zeros = append(r.numeric, value.IsNumber(zero)), append(r.zeros, zero)
	r.dates = append(r.dates, pattern)
	return nil
}

func (r *arffReader) header() []string { return r.names }
func (r *arffReader) style() style     { return style{unit: "line", literal: true, declared: r.declared} }

func (r *arffReader) each(visit func(line int, row []value.Value) error) error {
	var visitErr error
	err := r.eachLine(func(number int, line string) error {
		if number <= r.dataLine {
			return nil
		}
		row, err := r.row(line)
		if err == nil {
			visitErr = visit(number, row)
		}
		return cmp.Or(err, visitErr)
	})
	return cmp.Or(visitErr, err) // which has its line already
}

func (r *arffReader) row(line string) (row []value.Value, err error) {
	if line[0] == '{' {
		row, err = r.sparseRow(line[1:])
	} else if row, err = arffCells(line); err == nil && len(row) != len(r.names) {
		err = fmt.Errorf("there are %d values for %s; a weight in braces cannot be read", len(row), count(len(r.names), "attribute"))
	}
	for i := 0; err == nil && i < len(row); i++ {
		if r.dates[i] != nil && !value.IsNull(row[i]) {
			row[i], err = r.dates[i].read(row[i].String())
		}
		if r.numeric[i] && row[i].Type() == value.TextType {
			text := row[i].String()
			if n, notWhole := strconv.ParseInt(text, 10, 64); notWhole == nil {
				row[i] = value.Int(n)
			} else if x, notNumber := strconv.ParseFloat(text, 64); notNumber == nil {
				row[i] = value.Float(x)
			} else {
				err = fmt.Errorf("%s is declared numeric, but holds %s", suggest.Quote(r.names[i]), suggest.Quote(text))
			}
		}
	}
	return row, err
}

// sparseRow reads pairs of a column's index and its value.
func (r *arffReader) sparseRow(text string) ([]value.Value, error) {
	cells, rest, err := arffCellsBefore(text, '}')
	if err != nil {
		return nil, err
	}
	if after, _ := arffCells(strings.TrimPrefix(rest, "}")); len(after) > 0 {
		return nil, errors.New("something follows the row's closing brace; a weight in braces cannot be read")
	}
	row := slices.Clone(r.zeros)
	for pair := range slices.Chunk(cells, 2) {
		i, notIndex := strconv.Atoi(pair[0].String())
		if len(pair) < 2 || notIndex != nil || i < 0 || i >= len(row) {
			return nil, fmt.Errorf("%s is not an attribute's index followed by a value", value.Describe(pair[0]))
		}
		row[i] = pair[1]
	}
	return row, nil
}

// arffCells splits text at commas and spaces, up to any comment. A bare ? is NULL.
func arffCells(text string) ([]value.Value, error) {
	cells, _, err := arffCellsBefore(text, '%')
	return cells, err
}

// arffCellsBefore also stops at a character outside quotes, and gives the text from there on.
func arffCellsBefore(text string, stop byte) (cells []value.Value, rest string, err error) {
	for {
		text = strings.TrimLeft(text, ", \t")
		switch {
		case text == "" || text[0] == '%' || text[0] == stop:
			return cells, text, nil
		case text[0] == '\'' || text[0] == '"':
			var cell []byte
			if cell, text, err = arffQuoted(text); err != nil {
				return nil, "", err
			}
			cells = append(cells, value.TextBytes(cell))
		default:
			end := strings.IndexAny(text, ", \t%"+string(stop))
			if end < 0 {
				end = len(text)
			}
			cell := value.Text(text[:end])
			if text[:end] == "?" {
				cell = value.Value{}
			}
			cells, text = append(cells, cell), text[end:]
		}
	}
}

func arffQuoted(text string) (cell []byte, rest string, err error) {
	for i := 1; i < len(text); i++ {
		c := text[i]
		if c == text[0] {
			return cell, text[i+1:], nil
		}
		if c == '\\' && i+1 < len(text) {
			i++
			c = cmp.Or(map[byte]byte{'n': '\n', 'r': '\r', 't': '\t'}[text[i]], text[i])
		}
		cell = append(cell, c)
	}
	return nil, "", errors.New("a quote is opened and never closed")
}
