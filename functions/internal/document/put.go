package document

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/runner"
)

// content is a file's bytes in the archive.
type content struct {
	uri, sha256 string
	size        int64
}

// errStored abandons a write, which an account that may not delete could not undo afterwards.
var errStored = errors.New("the archive already holds this content")

// put stores a file, unless the job's history turns out to have its content.
func (s *Store) put(ctx context.Context, plan *frontier.Plan, file io.Reader) (content, error) {
	var stored content
	uri, err := s.Archive.PutStream(ctx, runner.ObjectName(plan), &measured{Reader: file, sum: sha256.New(), atEnd: func(whole content) error {
		stored = whole
		if stored.uri = s.findCopy(ctx, plan, whole); stored.uri != "" {
			return errStored
		}
		return io.EOF
	}})
	if errors.Is(err, errStored) {
		return stored, nil
	}
	stored.uri = uri
	return stored, err
}

// findCopy returns the URI of an object that has just been read and found to hold the content, or "".
// A fault costs only space, and a copy that was lost or damaged is stored anew.
func (s *Store) findCopy(ctx context.Context, plan *frontier.Plan, c content) string {
	known, _ := s.Frontier.DocumentWith(ctx, plan, c.sha256)
	if known == nil {
		return ""
	}
	object, err := s.Archive.ReadRange(ctx, known.StorageURI, 0, c.size)
	if err != nil {
		return ""
	}
	defer object.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, object); err != nil || hex.EncodeToString(sum.Sum(nil)) != c.sha256 {
		return ""
	}
	return known.StorageURI
}

// measured is a reader that hashes and counts what it gives, and ends with the error that atEnd returns.
type measured struct {
	io.Reader
	sum   hash.Hash
	size  int64
	atEnd func(content) error
}

func (m *measured) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.size += int64(n)
	m.sum.Write(p[:n])
	if errors.Is(err, io.EOF) {
		err = m.atEnd(content{sha256: hex.EncodeToString(m.sum.Sum(nil)), size: m.size})
	}
	return n, err
}
