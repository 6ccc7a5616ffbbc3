package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"sync"

	"github.com/klauspost/compress/gzip"
)

type record struct {
	URL    string  `json:"url"`
	Title  string  `json:"title"`
	Text   string  `json:"text"`
	Fields *fields `json:"metadata,omitempty"`
}

// output writes records and raw pages. Encoding and compression happen outside its lock.
type output struct {
	compressors sync.Pool

	mu                     sync.Mutex
	recordsFile, pagesFile *os.File
	records, pages         *bufio.Writer
}

func createOutput(path string) (*output, error) {
	records, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	pages, err := os.Create(path + ".html.gz")
	if err != nil {
		return nil, errors.Join(err, records.Close())
	}
	return &output{
		compressors: sync.Pool{New: func() any {
			w, _ := gzip.NewWriterLevel(nil, gzip.StatelessCompression) // The level is valid.
			return w
		}},
		recordsFile: records,
		pagesFile:   pages,
		records:     bufio.NewWriterSize(records, 1<<16),
		pages:       bufio.NewWriterSize(pages, 1<<16),
	}, nil
}

// write reports no error: encoding to memory has none, and a bufio.Writer keeps its own for close.
func (o *output) write(r record, html []byte) {
	line, _ := json.Marshal(r)

	var packed bytes.Buffer
	w := o.compressors.Get().(*gzip.Writer)
	w.Reset(&packed)
	_, _ = w.Write(html)
	_ = w.Close()
	o.compressors.Put(w)

	o.mu.Lock()
	defer o.mu.Unlock()
	_, _ = o.records.Write(append(line, '\n'))
	_, _ = o.pages.Write(packed.Bytes())
}

func (o *output) close() error {
	return errors.Join(o.records.Flush(), o.pages.Flush(), o.recordsFile.Close(), o.pagesFile.Close())
}
