package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/nlnwa/gowarc/v3"
)

// digests is a set of WARC-Payload-Digests.
type digests map[string]bool

// countArchived counts the records of a crawl whose pages, as the sites serve them, are in the
// archive under dir. Pages with the same body share one response there.
func (s *sites) countArchived(ctx context.Context, f folder, dir string) (n int, err error) {
	archived, err := archivedBodies(filepath.Join(f.data(), dir))
	if err != nil {
		return 0, err
	}
	output, err := os.Open(f.output())
	if err != nil {
		return 0, err
	}
	defer output.Close()
	for lines := json.NewDecoder(output); lines.More(); {
		var record struct {
			URL string `json:"final_url"`
		}
		if err := lines.Decode(&record); err != nil {
			return 0, err
		}
		digest, err := digestOf(ctx, record.URL)
		if err != nil {
			return 0, err
		} else if archived[digest] {
			n++
		}
	}
	_, err = s.takeServed(ctx) // These requests were no crawler's.
	return n, err
}

func digestOf(ctx context.Context, url string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, resp.Body)
	return fmt.Sprintf("sha256:%x", sum.Sum(nil)), err
}

// archivedBodies reads the records under dir, with a strict reader that shares no code with Trawl's writer.
func archivedBodies(dir string) (digests, error) {
	found := digests{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".warc.gz") {
			return err
		}
		if err := found.addFile(path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
	return found, err
}

func (d digests) addFile(path string) error {
	reader, err := gowarc.NewWarcFileReader(path, 0, gowarc.WithStrictValidation())
	if err != nil {
		return err
	}
	defer reader.Close()
	for record, err := range reader.Records() {
		if err != nil {
			return err
		}
		d[record.WarcRecord.WarcHeader().Get(gowarc.WarcPayloadDigest)] = true
		if err := errors.Join(checkResponse(record), record.Close()); err != nil {
			return fmt.Errorf("at byte %d: %w", record.Offset, err)
		}
	}
	return nil
}

func checkResponse(record gowarc.Record) error {
	if kind := record.WarcRecord.Type(); kind != gowarc.Response {
		return fmt.Errorf("it is a %s record, not a response", kind)
	}
	findings, err := record.WarcRecord.ValidateDigest()
	return errors.Join(err, errors.Join(findings...), errors.Join(record.Validation...))
}
