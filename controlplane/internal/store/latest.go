package store

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// LatestPage is a row of the view page_latest.
type LatestPage struct {
	Position
	ID, JobID                          uuid.UUID
	WebsiteID                          *uuid.UUID
	URL, NormalizedURL, FinalURL, Host string
	HTTPStatus                         int32
	Title, Description, Lang, Class    string
	Topics                             []string
	WordCount                          int64
	StorageURI                         string
}

// Position is a page's place in page_latest, which is listed newest first.
type Position struct {
	FetchedAt time.Time
	URLID     string
}

// LatestFilter selects among a tenant's pages. What is empty selects all.
type LatestFilter struct {
	Tenant                             uuid.UUID
	URLID, Host, Hostname, Class, Lang string
	Since, Until                       *time.Time
	// After is the last page of the previous reply.
	After *Position
	Limit int32
}

// LatestPages returns the first pages that the filter selects. Each query is planned with its
// values, so the conditions that are not asked for fall away.
func (s *Store) LatestPages(ctx context.Context, f LatestFilter) ([]LatestPage, error) {
	args := pgx.NamedArgs{
		"tenant": f.Tenant, "url": f.URLID, "host": f.Host, "hostname": f.Hostname, "class": f.Class, "lang": f.Lang,
		"since": f.Since, "until": f.Until, "limit": f.Limit,
	}
	if f.After != nil {
		args["after_time"], args["after_url"] = f.After.FetchedAt, f.After.URLID
	}
	rows, _ := s.db.Query(ctx, `
		SELECT fetch_ts, url_id, page_id, job_id, website_id, url, normalized_url, final_url, host, http_status,
			title, description, lang, class_label, topics, word_count, storage_uri
		FROM page_latest WHERE tenant_id = @tenant
			AND (@url = '' OR url_id = @url
				OR final_url_id = @url AND NOT EXISTS (SELECT FROM page_latest WHERE tenant_id = @tenant AND url_id = @url))
			AND (@hostname = '' OR hostname = @hostname) AND (@host = '' OR host = @host)
			AND (@class = '' OR class_label = @class) AND (@lang = '' OR lang = @lang)
			AND (@since::timestamptz IS NULL OR fetch_ts >= @since) AND (@until::timestamptz IS NULL OR fetch_ts < @until)
			AND (@after_time::timestamptz IS NULL OR (fetch_ts, url_id) < (@after_time, @after_url))
		ORDER BY fetch_ts DESC, url_id DESC LIMIT @limit`, args)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[LatestPage])
}
