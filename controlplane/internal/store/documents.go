package store

import (
	"context"
	"errors"
	"io"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/records"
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

// DocumentText returns a tenant's text of a content, or else a sentence on why there is none.
func (s *Store) DocumentText(ctx context.Context, tenant uuid.UUID, sha256 string) (text, whyNone string, err error) {
	err = s.db.QueryRow(ctx, `SELECT plain, detail FROM document_texts WHERE sha256 = $1 AND tenant_id = $2`, sha256, tenant).Scan(&text, &whyNone)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", records.NotRead, nil
	}
	return text, whyNone, err
}
