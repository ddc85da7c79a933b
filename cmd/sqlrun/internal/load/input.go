package load

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/scratch"
)

// An input is a file that can be read again and again.
type input struct {
	ctx       context.Context
	file      *os.File
	size      int64
	extension string // in lower case, without any .gz
	meter     Meter
}

// openInput opens a file. A pipe or a gzipped file is first copied out to a temporary one.
func openInput(ctx context.Context, path string, meter Meter) (*input, error) {
	in := &input{ctx: ctx, file: os.Stdin, meter: meter, extension: filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))}
	if path != "-" {
		var err error
		if in.file, err = os.Open(path); err != nil {
			return nil, err.(*os.PathError).Err
		}
	}
	info, err := in.file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = errors.New("it is a folder; name a file in it")
	case path == "-" || !info.Mode().IsRegular() || in.startsWith(gzipMagic):
		meter.Phase("unpacking " + filepath.Base(path))
		err = in.copyOut()
	default:
		in.size = info.Size()
	}
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

const gzipMagic = "\x1f\x8b"

func (in *input) copyOut() error {
	copied, err := scratch.Create("sqlrun-import-")
	if err != nil {
		return fmt.Errorf("it is first copied to a temporary file, which failed (%w); set %s to a folder that can be written", err, scratch.FolderVariable)
	}
	size, err := unpack(in.ctx, copied, in.file)
	in.close()
	in.file, in.size = copied, size
	return err
}

// unpack copies a stream, out of its gzip if it has one, within the limits.
func unpack(ctx context.Context, to io.Writer, stream io.Reader) (size int64, err error) {
	// Real tables shrink 5 to 50 times, and gzip's most is about 1,000.
	const step, alwaysUnpacked, mostRatio = 1 << 20, 256 << 20, 300
	counted := &io.LimitedReader{R: stream, N: math.MaxInt64}
	buffered := bufio.NewReader(counted)
	from := io.Reader(buffered)
	if magic, _ := buffered.Peek(2); string(magic) == gzipMagic {
		from, err = gzip.NewReader(buffered)
	}
	for n := int64(step); err == nil && n == step; {
		n, err = io.Copy(to, io.LimitReader(from, step))
		size += n
		switch packed := math.MaxInt64 - counted.N; {
		case ctx.Err() != nil:
			return size, ctx.Err()
		case size > maxCopied:
			return size, fmt.Errorf("it is over the limit of %d GB for a pipe or a gzip; import it from a plain file", maxCopied>>30)
		case size > alwaysUnpacked && size > mostRatio*packed:
			return size, fmt.Errorf("it unpacks to over %d times its size, which is the limit; if it really is a table, unpack it first", mostRatio)
		}
	}
	if _, isWriting := errors.AsType[*fs.PathError](err); err != nil && !isWriting {
		err = fmt.Errorf("the gzip data cannot be unpacked: %w", err)
	}
	return size, err
}

func (in *input) close() {
	if in.file != os.Stdin {
		in.file.Close()
	}
}

// ReadAt reports progress, and fails once the import is cancelled.
func (in *input) ReadAt(buffer []byte, offset int64) (int, error) {
	if err := in.ctx.Err(); err != nil {
		return 0, err
	}
	in.meter.Bytes(offset, in.size)
	return in.file.ReadAt(buffer, offset)
}

func (in *input) open() io.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(in, 0, in.size), 1<<16)
}

func (in *input) head(n int) []byte {
	head := make([]byte, n)
	n, _ = in.file.ReadAt(head, 0)
	return head[:n]
}

func (in *input) startsWith(magic string) bool { return string(in.head(len(magic))) == magic }

var errHasNames = errors.New("--header and --columns are for delimited text and XLSX; this file names its columns itself")

// reader chooses a format by the content, as extensions often lie.
func (in *input) reader(options Options, said *notes) (reader, error) {
	isWorkbook, isParquet := in.startsWith("PK\x03\x04"), in.startsWith("PAR1\x15")
	namesColumns := options.Header != "" || options.Columns != nil
	switch {
	case options.Sheet != "" && !isWorkbook:
		return nil, errors.New("--sheet is for XLSX, which this file is not")
	case options.Encoding+options.Delimiter+options.Quote != "" && (isWorkbook || isParquet):
		return nil, errors.New("--encoding, --delimiter and --quote are for text, which this file is not")
	case isWorkbook:
		return newWorkbook(in, options, said)
	case namesColumns && isParquet:
		return nil, errHasNames
	case isParquet || in.extension == ".parquet":
		return newParquet(in, options, said)
	case in.startsWith("\xd0\xcf\x11\xe0"):
		return nil, errors.New("it is an old .xls workbook or has a password; save it as .xlsx or CSV without one")
	case in.startsWith("SQLite format 3\x00"):
		return nil, errors.New("it is a SQLite database; name it as sqlrun's first argument, or ATTACH it")
	}
	open, err := in.asText(options.Encoding, said)
	if err != nil {
		return nil, err
	}
	head, _ := io.ReadAll(io.LimitReader(open(), sniffBytes))
	switch start := bytes.TrimLeft(head, " \t\r\n"); {
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case isBinary(head):
		return nil, errors.New("it is not text; the formats are CSV, TSV, JSON, JSON Lines, XLSX, Parquet and ARFF")
	case namesColumns && options.Delimiter == "" && (isARFF(head) || isJSON(start, in.extension)):
		return nil, errHasNames
	case options.Quote != "" && options.Delimiter == "" && (isARFF(head) || isJSON(start, in.extension)):
		return nil, errors.New("--quote is for delimited text; JSON and ARFF have their own quoting")
	case options.Delimiter == "" && isARFF(head):
		return newARFF(open, said)
	case options.Delimiter == "" && isJSON(start, in.extension):
		return &jsonReader{open: open, said: said}, nil
	}
	return newCSV(open, head, options, in.extension, said)
}
