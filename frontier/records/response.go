package records

import (
	"context"
	"crypto/sha256"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// Response is an HTTP response that is in the archive.
type Response struct {
	// ID is zero until the response has been committed.
	ID                   uuid.UUID
	FetchedAt            time.Time
	RawOffset, RawLength int64
	HTTPStatus           int
	FinalURL             string
	ContentType          string
	ETag, LastModified   string
	StorageURI           string
	// Stamp tells a worker which requests the response may answer. Without one it answers none.
	Stamp []byte
	// Revisit is set if the record at StorageURI is another response's, which has the same body.
	Revisit []byte
	// Digest is the body's SHA-256. It is not read back.
	Digest [sha256.Size]byte `db:"-"`
	// body is the bodyKey with which it is committed.
	body int64
}

// IsWritten reports whether the response is yet to be committed, and has added a record to the archive.
func (r *Response) IsWritten() bool { return r != nil && r.ID == uuid.Nil && r.Revisit == nil }

const responseColumns = `id, fetched_at, raw_offset, raw_length, http_status, final_url, content_type, etag, last_modified, storage_uri, stamp, revisit`

var insertResponses = pg.NewInsert("responses", nil,
	pg.Col("id", "uuid", func(r *Response) Key { return r.ID }),
	pg.Col("fetched_at", "timestamptz", func(r *Response) time.Time { return r.FetchedAt }),
	pg.Col("raw_offset", "bigint", func(r *Response) int64 { return r.RawOffset }),
	pg.Col("raw_length", "bigint", func(r *Response) int64 { return r.RawLength }),
	pg.Col("http_status", "smallint", func(r *Response) int { return r.HTTPStatus }),
	pg.Col("final_url", "text", func(r *Response) string { return r.FinalURL }),
	pg.Col("content_type", "text", func(r *Response) string { return pg.Clip(r.ContentType) }),
	pg.Col("etag", "text", func(r *Response) string { return pg.Clip(r.ETag) }),
	pg.Col("last_modified", "text", func(r *Response) string { return pg.Clip(r.LastModified) }),
	pg.Col("storage_uri", "text", func(r *Response) string { return r.StorageURI }),
	pg.Col("stamp", "bytea", func(r *Response) []byte { return r.Stamp }),
	pg.Col("revisit", "bytea", func(r *Response) []byte { return r.Revisit }),
	pg.Col("body", "bigint", func(r *Response) int64 { return r.body }),
)

// lastResponse is a row of last_responses.
type lastResponse struct {
	key, response, recipe Key
	reader                int64
	checkedAt             time.Time
}

var upsertLastResponses = pg.NewInsert("last_responses", []string{"memory"},
	pg.Col("key", "uuid", func(l lastResponse) Key { return l.key }),
	pg.Col("response", "uuid", func(l lastResponse) Key { return l.response }),
	pg.Col("recipe", "uuid", func(l lastResponse) Key { return l.recipe }),
	pg.Col("reader", "bigint", func(l lastResponse) int64 { return l.reader }),
	pg.Col("checked_at", "timestamptz", func(l lastResponse) time.Time { return l.checkedAt }),
).OrReplace(`last_responses.checked_at <= excluded.checked_at`, "memory", "key")

// Prior is the last response to a task in an earlier job, with the Page's fields of the same names.
type Prior struct {
	Response
	Recipe    [16]byte
	Reader    int64
	CheckedAt time.Time
}

// LastResponses finds the latest response in a history to each of the tasks with these keys.
func LastResponses(ctx context.Context, q pg.Querier, history uuid.UUID, tasks []Key) (map[Key]*Prior, error) {
	return readPriors(ctx, q, `SELECT response, recipe, reader, checked_at FROM last_responses WHERE memory = $1 AND key = wanted`, history, tasks)
}

// FamilyResponses is LastResponses among a job and its retries, for a re-extraction.
func FamilyResponses(ctx context.Context, q pg.Querier, family uuid.UUID, tasks []Key) (map[Key]*Prior, error) {
	return readPriors(ctx, q, `
		SELECT response, wanted AS recipe, 0::bigint AS reader, NULL::timestamptz AS checked_at
		FROM jobs, LATERAL (SELECT response FROM tasks WHERE job = num AND key = wanted LIMIT 1) t
		WHERE family = $1 AND response IS NOT NULL ORDER BY num DESC`, family, tasks)
}

func readPriors(ctx context.Context, q pg.Querier, last string, owner uuid.UUID, tasks []Key) (map[Key]*Prior, error) {
	type row struct {
		Key Key
		Prior
	}
	rows, err := pg.Collect(ctx, q, pgx.RowToAddrOfStructByPos[row], `
		SELECT wanted, `+responseColumns+`, recipe, reader, coalesce(checked_at, fetched_at)
		FROM unnest($2::uuid[]) AS wanted, LATERAL (`+last+` LIMIT 1) l, LATERAL (SELECT * FROM responses WHERE id = response LIMIT 1) r`,
		owner, tasks)
	priors := make(map[Key]*Prior, len(rows))
	for _, r := range rows {
		priors[r.Key] = &r.Prior
	}
	return priors, err
}

// CheckedSince returns those of the tasks whose last response the site has sent or confirmed since a time.
func CheckedSince(ctx context.Context, q pg.Querier, history uuid.UUID, tasks []Key, since time.Time) (map[Key]bool, error) {
	var (
		k     Key
		fresh = map[Key]bool{}
	)
	rows, _ := q.Query(ctx, `
		SELECT wanted FROM unnest($2::uuid[]) AS wanted,
			LATERAL (SELECT FROM last_responses WHERE memory = $1 AND key = wanted AND checked_at >= $3 LIMIT 1) l`, history, tasks, since)
	_, err := pgx.ForEachRow(rows, []any{&k}, func() error { fresh[k] = true; return nil })
	return fresh, err
}

// AddResponse keeps the response that a page was read from, and returns its id, or nil if there is none.
func (w *Writer) AddResponse(p *Page) *Key {
	if !p.Stored && p.Answered {
		w.outdated = append(w.outdated, p.Task)
	}
	response := p.Response
	if response == nil {
		return nil
	}
	if response.ID == uuid.Nil {
		response = new(*response) // the report must stay as it was, in case it is committed again
		response.ID, response.body = pg.NewID(), bodyKey(w.job.History, response.Digest)
		w.responses = append(w.responses, response)
	}
	if p.Stored && p.Reason != outcome.Reused && w.job.Mode != config.ModeReextract { // the site has just vouched for it
		w.lastResponses = append(w.lastResponses, lastResponse{p.Task, response.ID, p.Recipe, p.Reader, p.CheckedAt})
	}
	return new(Key(response.ID))
}

// stageOutdated keeps a page that has since failed, with a 404 perhaps, from being reused. It waits
// for no row, since it does not take them in order; one that is locked is being replaced.
func (w *Writer) stageOutdated(batch *pgx.Batch) {
	if keys := w.outdated; len(keys) > 0 && w.job.Mode != config.ModeReextract {
		batch.Queue(`
			UPDATE last_responses SET recipe = $3 WHERE ctid = ANY(ARRAY(
				SELECT l.ctid FROM unnest($2::uuid[]) AS wanted,
					LATERAL (SELECT ctid FROM last_responses WHERE memory = $1 AND key = wanted FOR UPDATE SKIP LOCKED) l))`,
			w.job.History, keys, Key{})
	}
}
