// Package office reads Office Open XML and OpenDocument files as streams, within limits that hold for
// any input. It gives a file's blocks of text, or a workbook's rows as they are shown.
package office

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
)

// Why a file cannot be read.
var (
	ErrOtherKind = errors.New("the file is of another kind")
	ErrLocked    = errors.New("the file is locked with a password")
	ErrDamaged   = errors.New("the file is damaged or cut short")
	ErrUnpacked  = errors.New("the file unpacks to too much")
	ErrHeld      = errors.New("the file takes too much memory")
	ErrPages     = errors.New("the file has too many sheets or slides")
	ErrFull      = errors.New("the file has too much text")
)

// maxDirectory bounds an archive's list of names, which archive/zip holds at several times its size.
const maxDirectory = 4 << 20

// Limits bound the reading of a file.
type Limits struct {
	// Unpacked counts the bytes of XML that are read, and of rows that are repeated. Pictures are never unpacked.
	Unpacked int64
	// Held counts the bytes that are kept in memory.
	Held int
	// Pages counts slides and sheets.
	Pages int
}

type kind int

const (
	docx kind = iota + 1
	xlsx
	pptx
	odt
	ods
	odp
)

// File is an open file, to be read once. Its first error ends every loop over it, so that only
// the outermost has to check.
type File struct {
	ctx   context.Context
	parts map[string]*zip.File
	kind  kind
	// main names the part that has the content, and root has the relations of the package itself.
	main string
	root relations
	left Limits
	// pages counts the slides or sheets that were met.
	pages int
	err   error
}

// Open tells a file's kind from its content.
func Open(ctx context.Context, file io.ReaderAt, size int64, limits Limits) (*File, error) {
	head := make([]byte, 4)
	_, _ = file.ReadAt(head, 0) // a short file matches nothing
	switch {
	case string(head) == "\xD0\xCF\x11\xE0" && hasEncryptedPackage(io.NewSectionReader(file, 0, size)):
		return nil, ErrLocked
	case string(head) != "PK\x03\x04":
		return nil, ErrOtherKind
	}
	metered := &meter{file, maxDirectory}
	archive, err := zip.NewReader(metered, size)
	if metered.left < 0 {
		return nil, ErrHeld
	} else if err != nil {
		return nil, ErrDamaged
	}
	metered.left = 1 << 62
	f := &File{ctx: ctx, parts: map[string]*zip.File{}, left: limits}
	for _, part := range archive.File {
		f.parts[partKey(part.Name)] = part
	}
	if f.identify(); f.kind == 0 {
		f.fail(ErrOtherKind)
	}
	f.left.Unpacked = limits.Unpacked // the main part was only begun, and counts when it is read
	return f, f.err
}

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func (f *File) has(name string) bool { return f.parts[partKey(name)] != nil }

func (f *File) identify() {
	if f.has("META-INF/manifest.xml") {
		for e := range f.open("META-INF/manifest.xml").descendants("encryption-data") {
			e.file.fail(ErrLocked)
		}
	}
	if f.root = f.relationsOf(""); f.root.ofType("officeDocument") != "" {
		if f.main = f.root.ofType("officeDocument"); !strings.HasSuffix(f.main, ".bin") {
			f.kind = map[string]kind{"document": docx, "workbook": xlsx, "presentation": pptx}[f.open(f.main).name]
		}
	} else if f.has("content.xml") {
		f.main = "content.xml"
		for body := range f.open(f.main).descendants("body") {
			for e := range body.elements() {
				f.kind = map[string]kind{"text": odt, "spreadsheet": ods, "presentation": odp}[e.name]
				return
			}
		}
	}
}

// hasEncryptedPackage tells a locked DOCX, XLSX or PPTX from a .doc or .xls, which has the same container.
// The container's directory has entries of 128 bytes, each of which starts with a name in UTF-16.
func hasEncryptedPackage(file io.Reader) bool {
	name := []byte(strings.Join(strings.Split("EncryptedPackage", ""), "\x00"))
	for entry, r := make([]byte, 128), bufio.NewReader(file); ; {
		if _, err := io.ReadFull(r, entry); err != nil {
			return false
		} else if bytes.HasPrefix(entry, name) {
			return true
		}
	}
}

type meter struct {
	io.ReaderAt
	left int64
}

func (m *meter) ReadAt(p []byte, at int64) (int, error) {
	if m.left -= int64(len(p)); m.left < 0 {
		return 0, ErrHeld
	}
	return m.ReaderAt.ReadAt(p, at)
}

// Err returns what ended the reading, or nil.
func (f *File) Err() error { return f.err }

func (f *File) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// overhead is about what a string costs beside its bytes, in a slice that has room to grow.
const overhead = 32

// hold counts n bytes as kept in memory, and reports whether the reading may go on.
func (f *File) hold(n int) bool {
	if f.left.Held -= n; f.left.Held < 0 {
		f.fail(ErrHeld)
	}
	return f.err == nil
}

// keep counts a string as kept.
func (f *File) keep(text string) string {
	if !f.hold(len(text) + overhead) {
		return ""
	}
	return text
}

func (f *File) unpack(n int64) bool {
	if f.left.Unpacked -= n; n < 0 || f.left.Unpacked < 0 {
		f.fail(ErrUnpacked)
	}
	f.fail(f.ctx.Err())
	return f.err == nil
}

func (f *File) countPage() bool {
	if f.pages++; f.pages > f.left.Pages {
		f.fail(ErrPages)
	}
	return f.err == nil
}
