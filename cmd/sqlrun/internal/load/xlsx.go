package load

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/suggest"
)

// A workbook is an XLSX file: a zip of XML parts. It is read here because
// Excelize's streaming reader hides each cell's type and style, which tell a
// date from a number, and ends a damaged sheet early without an error.
type workbook struct {
	archive  *zip.Reader
	sheet    string // the part's path
	texts    []string
	formats  []cellFormat // by style
	from1904 bool
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
}

func newWorkbook(in *input, sheet string, said *notes) (reader, error) {
	archive, err := zip.NewReader(in, in.size)
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	unpacked := uint64(0)
	for _, file := range archive.File {
		if unpacked += min(file.UncompressedSize64, maxUnpacked+1); unpacked > maxUnpacked {
			return nil, fmt.Errorf("the workbook unpacks to more than the limit of %d GB; save the sheet as CSV", maxUnpacked>>30)
		}
	}
	w := &workbook{archive: archive}
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	var links struct {
		List []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if w.decode("xl/workbook.xml", &book) != nil || w.decode("xl/_rels/workbook.xml.rels", &links) != nil {
		return nil, errors.New("it is a zip archive, but not an XLSX workbook; unpack it, or save it as .xlsx")
	}
	w.from1904 = book.Properties.From1904
	parts := map[string]string{}
	for _, link := range links.List {
		part, isAbsolute := strings.CutPrefix(link.Target, "/")
		if !isAbsolute {
			part = path.Join("xl", part)
		}
		switch path.Base(link.Type) {
		case "worksheet":
			parts[link.ID] = part
		case "sharedStrings":
			err = errors.Join(err, w.readTexts(part))
		case "styles":
			err = errors.Join(err, w.readStyles(part))
		}
	}
	if err != nil {
		return nil, err
	}
	return w.chooseSheet(slices.DeleteFunc(book.Sheets, func(s sheetEntry) bool { return parts[s.ID] == "" }), parts, sheet, said)
}

// chooseSheet takes the sheet that is asked for, or else the first that is
// visible and holds a table.
func (w *workbook) chooseSheet(sheets []sheetEntry, parts map[string]string, wanted string, said *notes) (reader, error) {
	var names []string
	for _, s := range sheets {
		names = append(names, s.Name)
	}
	if wanted != "" {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
		if number, err := strconv.Atoi(wanted); i < 0 && err == nil && 1 <= number && number <= len(names) {
			i = number - 1
		}
		if i < 0 {
			return nil, fmt.Errorf("no sheet %s; %s", suggest.Quote(wanted), suggest.Instead(wanted, "sheets", names))
		}
		w.sheet = parts[sheets[i].ID]
		return newGrid(style{unit: "row"}, said, w.rows)
	}
	chosen := -1
	for i, s := range sheets {
		if s.State == "hidden" || s.State == "veryHidden" {
			continue
		}
		w.sheet = parts[s.ID]
		g, err := newGrid(style{unit: "row"}, new(notes), w.rows)
		if err != nil && err != errNoTable {
			return nil, err
		} else if err == nil && (chosen < 0 || len(g.names) > 1) {
			if chosen = i; len(g.names) > 1 { // a sheet of one column is mostly a cover
				break
			}
		}
	}
	if chosen < 0 {
		return nil, errNoTable
	} else if len(names) > 1 {
		said.add("Of the sheets %s, %s is read; choose another with --sheet.", suggest.List(names), suggest.Quote(names[chosen]))
	}
	w.sheet = parts[sheets[chosen].ID]
	return newGrid(style{unit: "row"}, said, w.rows)
}

func (w *workbook) decode(part string, into any) error {
	file, err := w.archive.Open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	return xml.NewDecoder(file).Decode(into)
}

// eachElement decodes, one at a time, a part's elements of one name.
func eachElement[T any](w *workbook, part, name string, visit func(*T) error) error {
	file, err := w.archive.Open(part)
	if err != nil {
		return fmt.Errorf("the workbook is damaged: %w", err)
	}
	defer file.Close()
	bounded := &io.LimitedReader{R: file}
	for decoder := xml.NewDecoder(bounded); ; {
		bounded.N = maxRowBytes
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name {
			element := new(T)
			if err = decoder.DecodeElement(element, &start); err == nil {
				if err := visit(element); err != nil {
					return err
				}
			}
		}
		switch {
		case bounded.N <= 0:
			return fmt.Errorf("a row of the workbook is longer than the limit of %d MB", maxRowBytes>>20)
		case err == io.EOF:
			return nil
		case err != nil:
			return fmt.Errorf("the workbook is damaged: %s: %w", part, err)
		}
	}
}

// richText is a text that may come in runs of different fonts.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func (t *richText) String() string {
	text := t.Text + strings.Join(t.Runs, "")
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}

func (w *workbook) readTexts(part string) error {
	return eachElement(w, part, "si", func(t *richText) error {
		w.texts = append(w.texts, t.String())
		return nil
	})
}
