package load

import (
	"archive/zip"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
)

// A workbook is an XLSX file: a zip of XML parts. It is read here because
// Excelize's streaming reader hides each cell's type and style, which tell a
// date from a number, and ends a damaged sheet early without an error.
type workbook struct {
	parts    map[string]*zip.File // by path in lower case, as their names are compared
	options  Options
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

func newWorkbook(in *input, options Options, said *notes) (reader, error) {
	archive, err := zip.NewReader(in, in.size)
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	w, unpacked := &workbook{parts: map[string]*zip.File{}, options: options}, uint64(0)
	for _, file := range archive.File {
		w.parts[partKey(file.Name)] = file
		unpacked += min(file.UncompressedSize64, maxUnpacked+1)
		if unpacked > maxUnpacked {
			return nil, fmt.Errorf("the workbook unpacks to more than the limit of %d GB; save the sheet as CSV", maxUnpacked>>30)
		}
	}
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	main := "xl/workbook.xml"
	for _, link := range w.links("") {
		if path.Base(link.Type) == "officeDocument" {
			main = link.Target
		}
	}
	if w.decode(main, &book) != nil || len(book.Sheets) == 0 {
		return nil, errors.New("it is a zip archive, but not an XLSX workbook; unpack it, or save it as .xlsx")
	}
	w.from1904 = book.Properties.From1904
	parts := map[string]string{}
	for _, link := range w.links(main) {
		switch part := link.Target; path.Base(link.Type) {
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
	return w.chooseSheet(slices.DeleteFunc(book.Sheets, func(s sheetEntry) bool { return parts[s.ID] == "" }), parts, options.Sheet, said)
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
		return newGrid(style{unit: "row"}, w.options, said, w.rows)
	}
	chosen := -1
	for i, s := range sheets {
		if s.State == "hidden" || s.State == "veryHidden" {
			continue
		}
		w.sheet = parts[s.ID]
		g, err := newGrid(style{unit: "row"}, Options{}, new(notes), w.rows)
		if err != nil && err != errNoTable {
			return nil, err
		} else if err == nil && (chosen < 0 || len(g.names) > 1) {
			chosen = i
			if len(g.names) > 1 { // a sheet of one column is mostly a cover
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
	return newGrid(style{unit: "row"}, w.options, said, w.rows)
}

// richText is a text that may come in runs of different fonts.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (t *richText) String() string { return unescape(t.Text + strings.Join(t.Runs, "")) }

// escapes are UTF-16 code units, so an emoji takes two.
var escapes = pattern.Lazy(`(_x[0-9A-Fa-f]{4}_)+`)

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes().ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

func (w *workbook) readTexts(part string) error {
	return eachElement(w, part, "si", func(t *richText) error {
		w.texts = append(w.texts, t.String())
		return nil
	})
}
