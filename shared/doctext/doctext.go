// Package doctext gives the text of a PDF, an Office Open XML file or an OpenDocument file, which it
// tells apart by content. A file is untrusted: it gets a bounded share of time and memory, reaches
// no disk and no network, and cannot spoil the reading of the next.
package doctext

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

// The limits of one file. atOnce times MaxMemory has to fit a function of 512 MiB beside its crawling.
const (
	MaxPages    = 2000
	MaxText     = 8 << 20
	MaxUnpacked = 128 << 20
	MaxMemory   = 128 << 20
	MaxTime     = time.Minute
	atOnce      = 2
)

// Text is what a document says.
type Text struct {
	// Title is the one in the file's properties, or else a heading at its top or its first line.
	Title string
	// Plain has a paragraph, a table's row or a PDF's printed line on each line.
	Plain    string
	Markdown string
	// Pages counts pages, slides or sheets. It is 0 if the file does not say.
	Pages int
}

// Reader reads documents, for any number of goroutines. Its zero value is ready, and costs nothing
// until it meets a PDF.
type Reader struct {
	// maxTime stands in for MaxTime if it is set.
	maxTime time.Duration

	once  sync.Once
	slots chan struct{}
	pdf   engine
}

// Read returns the text of a file. An [*Error] is a verdict on the file. Any other error is that of
// ctx, of reading file or of starting the engine, and says nothing of the content.
func (r *Reader) Read(ctx context.Context, file io.ReaderAt, size int64) (Text, error) {
	source := &source{file: file}
	defer source.release()
	head := make([]byte, min(max(size, 0), 1024))
	if n, _ := source.ReadAt(head, 0); n < len(head) {
		return Text{}, fmt.Errorf("read the document: %w", cmp.Or(source.err, io.ErrUnexpectedEOF))
	}
	read := readOffice
	if isPDF(head) {
		// Neither the engine's start nor the wait for a slot is taken from the file's time.
		if err := r.pdf.start(ctx); err != nil {
			return Text{}, err
		}
		read = r.pdf.read
	}
	r.once.Do(func() { r.slots = make(chan struct{}, atOnce) })
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	case <-ctx.Done():
		return Text{}, ctx.Err()
	}

	limited, cancel := context.WithTimeout(ctx, cmp.Or(r.maxTime, MaxTime))
	defer cancel()
	text, err := read(limited, io.NewSectionReader(source, 0, size))
	switch {
	case ctx.Err() != nil:
		return Text{}, ctx.Err()
	case source.err != nil:
		return Text{}, fmt.Errorf("read the document: %w", source.err)
	case err != nil && limited.Err() != nil:
		return Text{}, errTooSlow
	}
	return text, err
}

// Close frees the PDF engine. No Read may be under way, or follow.
func (r *Reader) Close() error { return r.pdf.close() }

// isPDF allows for bytes before the header, as viewers do, unless they open an archive that holds a PDF.
func isPDF(head []byte) bool {
	return bytes.Contains(head, []byte("%PDF-")) && !bytes.HasPrefix(head, []byte("PK\x03\x04"))
}

// source remembers a failure to get the bytes, which a parser would take for damage.
type source struct {
	file io.ReaderAt
	err  error
}

func (s *source) ReadAt(p []byte, at int64) (int, error) {
	n, err := s.file.ReadAt(p, at)
	if err != nil && !errors.Is(err, io.EOF) && at >= 0 {
		s.err = err
	}
	return n, err
}

// release lets go of the file, since go-pdfium keeps the reader of an instance that was killed.
func (s *source) release() { s.file = nil }
