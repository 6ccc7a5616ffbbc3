package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/nlnwa/gowarc/v3"
)

// countArchived counts the response records under dir, with a strict reader that shares no code
// with Trawl's writer.
func countArchived(dir string) (int, error) {
	total := 0
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".warc.gz") {
			return err
		}
		n, err := countResponses(path)
		if err != nil {
			return fmt.Errorf("%s, record %d: %w", path, n+1, err)
		}
		total += n
		return nil
	})
	return total, err
}

func countResponses(path string) (int, error) {
	reader, err := gowarc.NewWarcFileReader(path, 0, gowarc.WithStrictValidation())
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	n := 0
	for record, err := range reader.Records() {
		if err != nil {
			return n, err
		}
		if err := errors.Join(checkResponse(record), record.Close()); err != nil {
			return n, err
		}
		n++
	}
	return n, nil
}

func checkResponse(record gowarc.Record) error {
	if kind := record.WarcRecord.Type(); kind != gowarc.Response {
		return fmt.Errorf("it is a %s record, not a response", kind)
	}
	findings, err := record.WarcRecord.ValidateDigest()
	return errors.Join(err, errors.Join(findings...), errors.Join(record.Validation...))
}
