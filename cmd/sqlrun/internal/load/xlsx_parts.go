package load

import (
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
)

// A link leads from one part of a workbook to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// links lists those of a part, or of the archive for "", with whole paths as their targets.
func (w *workbook) links(part string) []link {
	var links struct {
		List []link `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	w.decode(folder+"_rels/"+name+".rels", &links) // a part need have none
	for i, l := range links.List {
		if !strings.HasPrefix(l.Target, "/") {
			l.Target = folder + l.Target
		}
		links.List[i].Target = path.Clean("/" + l.Target)[1:]
	}
	return links.List
}

// partKey is the same for all the spellings of a part's path that programs write.
func partKey(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

func (w *workbook) open(part string) (io.ReadCloser, error) {
	file := w.parts[partKey(part)]
	if file == nil {
		return nil, fmt.Errorf("it has no part %s", suggest.Quote(part))
	}
	return file.Open()
}

// newXMLDecoder reads XML in the encoding that it declares.
func newXMLDecoder(part io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(transform.NewReader(part, unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(name string, text io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(name), "utf") {
			return text, nil // its byte-order mark has been followed already
		}
		return charset.NewReaderLabel(name, text)
	}
	return decoder
}

func (w *workbook) decode(part string, into any) error {
	file, err := w.open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	return newXMLDecoder(io.LimitReader(file, 8*maxRowBytes)).Decode(into)
}

// eachElement decodes, one at a time, a part's elements of one name.
func eachElement[T any](w *workbook, part, name string, visit func(*T) error) error {
	file, err := w.open(part)
	if err != nil {
		return fmt.Errorf("the workbook is damaged: %w", err)
	}
	defer file.Close()
	bounded := &io.LimitedReader{R: file}
	for decoder := newXMLDecoder(bounded); ; {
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
