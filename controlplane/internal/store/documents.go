package store

import (
	"context"
	"errors"
	"io"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/database"
)

// ErrNoDocument says that there is no such document, or that it is another tenant's.
var ErrNoDocument = errors.New("no such document")

// Document is a stored file.
type Document struct {
	ID          uuid.UUID
	URL         string
	Name        string
	ContentType string
	Size        int64
	SHA256      string
	StorageURI  string
}

// Document returns one of a tenant's documents.
func (s *Store) Document(ctx context.Context, tenant, id uuid.UUID) (Document, error) {
	return database.One[Document](ctx, s.db, ErrNoDocument, `
		SELECT d.id, url, name, content_type, size_bytes, sha256, storage_uri FROM documents d JOIN jobs ON num = job
		WHERE d.id = $1 AND tenant_id = $2 AND storage_uri <> ''`, id, tenant)
}

// OpenDocument opens a document's bytes in the archive.
func (s *Store) OpenDocument(ctx context.Context, d Document) (io.ReadCloser, error) {
	return s.archive.ReadRange(ctx, d.StorageURI, 0, d.Size)
}
