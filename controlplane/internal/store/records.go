// Package store reads what jobs have written: records, raw responses and logs. Each call is one
// short query of bounded size, so that a long export holds neither memory nor a snapshot.
package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/warc"
)

// Store reads from the database and the archive.
type Store struct {
	*records.Reader
	db      *pgxpool.Pool
	archive archive.Archive
}

// New returns a store.
func New(db *pgxpool.Pool, archive archive.Archive) *Store {
	return &Store{Reader: records.NewReader(db), db: db, archive: archive}
}

// Raw reads a record's response from the archive, by its byte range.
func (s *Store) Raw(ctx context.Context, record records.Record) (warc.Response, error) {
	if record.StorageURI == "" {
		return warc.Response{}, archive.ErrNotFound
	}
	r, err := s.archive.ReadRange(ctx, record.StorageURI, record.RawOffset, record.RawLength)
	if err != nil {
		return warc.Response{}, fmt.Errorf("read %s: %w", record.StorageURI, err)
	}
	defer r.Close()
	return warc.DecodeRevisit(r, record.Revisit)
}
