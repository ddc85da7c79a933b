package load

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

type sheetRow struct {
	Number int         `xml:"r,attr"`
	Cells  []sheetCell `xml:"c"`
}

type sheetCell struct {
	Place   string   `xml:"r,attr"`
	Type    string   `xml:"t,attr"`
	Style   int      `xml:"s,attr"`
	Value   *string  `xml:"v"`
	Inline  richText `xml:"is"`
	Formula *string  `xml:"f"`
}

const sheetColumns = 16384

func (w *workbook) rows(visit func(line int, row []value.Value) error) error {
	number, values := 0, []value.Value{}
	return eachElement(w, w.sheet, "row", func(row *sheetRow) error {
		number, values = max(number+1, row.Number), values[:0]
		for _, cell := range row.Cells {
			column := 0
			for _, letter := range strings.TrimRight(cell.Place, "0123456789") {
				column = min(26*column+int(letter-'A'+1), sheetColumns)
			}
			for len(values) < column-1 {
				values = append(values, value.Value{})
			}
			v, err := w.value(&cell)
			if err != nil {
				return fmt.Errorf("cell %s in row %d: %w", cell.Place, number, err)
			}
			values = append(values, v)
		}
		return visit(number, values)
	})
}

// value is what a cell stores, whatever it displays; but a date is ISO text.
func (w *workbook) value(cell *sheetCell) (value.Value, error) {
	var text string
	if cell.Value != nil {
		text = *cell.Value
	}
	isEmptyText := cell.Type == "str" && cell.Value != nil // as from =IF(A1, "", "x")
	switch {
	case cell.Type == "inlineStr":
		text = cell.Inline.String()
	case cell.Formula != nil && text == "" && !isEmptyText:
		return value.Value{}, errors.New("the formula has no stored result; open the workbook in a spreadsheet and save it")
	case text == "":
	case cell.Type == "s":
		i, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || i < 0 || i >= len(w.texts) {
			return value.Value{}, fmt.Errorf("the workbook is damaged: it has no text %q", text)
		}
		text = w.texts[i]
	case cell.Type == "str":
		text = unescape(text)
	case cell.Type == "b":
		text = strings.ToUpper(strconv.FormatBool(text == "1" || text == "true"))
	case cell.Type == "d":
		text = strings.TrimSuffix(strings.Replace(strings.TrimSuffix(text, "Z"), "T", " ", 1), " 00:00:00")
	case cell.Type == "" || cell.Type == "n":
		return w.number(text, cell.Style)
	}
	if trimmed := trim([]byte(text)); len(trimmed) > 0 {
		return value.QuotedText(trimmed), nil
	}
	return value.Value{}, nil
}

func (w *workbook) number(text string, style int) (value.Value, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return value.Value{}, fmt.Errorf("the workbook is damaged: %q is not a number", text)
	}
	const lastDay = 2958465 // 9999-12-31
	if 0 <= style && style < len(w.formats) && w.formats[style] != plainNumber && 0 <= x && x <= lastDay {
		return w.date(x, w.formats[style]), nil
	}
	if n, ok := value.ParseNumber([]byte(text)); ok && n.Type() == value.IntType {
		return n, nil
	} else if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return value.Int(int64(x)), nil
	}
	return value.Float(x), nil
}

func (w *workbook) date(days float64, format cellFormat) value.Value {
	start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		start = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 60 {
		start = start.AddDate(0, 0, 1) // Excel counts a 29 February 1900
	}
	t := time.UnixMilli(start.UnixMilli() + int64(math.Round(days*86_400_000))).UTC()
	if format == clockOnly && days < 1 {
		return value.Text(t.Format("15:04:05.999"))
	}
	return isoText(t, format != dateOnly || days != math.Trunc(days))
}

// A cellFormat is what a number format makes of a number.
type cellFormat uint8

const (
	plainNumber cellFormat = iota
	dateOnly
	dateAndClock
	clockOnly
)

func (w *workbook) readStyles(part string) error {
	var styles struct {
		Custom []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Cells []struct {
			ID int `xml:"numFmtId,attr"`
		} `xml:"cellXfs>xf"`
	}
	if err := w.decode(part, &styles); err != nil {
		return fmt.Errorf("the workbook is damaged: %s: %w", part, err)
	}
	custom := map[int]cellFormat{}
	for _, format := range styles.Custom {
		custom[format.ID] = formatOfCode(format.Code)
	}
	for _, style := range styles.Cells {
		format, isCustom := custom[style.ID]
		if !isCustom {
			format = builtInFormat(style.ID)
		}
		w.formats = append(w.formats, format)
	}
	return nil
}

// builtInFormat follows ECMA-376, 18.8.30; from 27 to 58 are East Asian.
func builtInFormat(id int) cellFormat {
	switch {
	case 18 <= id && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return clockOnly
	case id == 22:
		return dateAndClock
	case 14 <= id && id <= 17, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return dateOnly
	}
	return plainNumber
}

var (
	formatDecoration = pattern.Lazy(`"[^"]*"|[\\_*].|\[[^\]]*\]|general`)
	elapsedTime      = pattern.Lazy(`\[(h+|m+|s+)\]`)
)

func formatOfCode(code string) cellFormat {
	code = strings.ToLower(code)
	letters := formatDecoration().ReplaceAllString(code, "")
	switch hasClock := strings.ContainsAny(letters, "hs"); {
	case elapsedTime().MatchString(code):
		return plainNumber // a length of time, in days
	case hasClock && strings.ContainsAny(letters, "yd"):
		return dateAndClock
	case hasClock:
		return clockOnly
	case strings.ContainsAny(letters, "ymd"):
		return dateOnly
	}
	return plainNumber
}
