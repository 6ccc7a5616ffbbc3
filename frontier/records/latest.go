package records

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/weburl"
)

// latest is the part of a row of last_records that the view page_latest and a website's export go
// by. It rides on the row that a commit writes anyway, so it adds no statement and no lock.
type latest struct {
	urlID, finalID, canonical *string
	host, hostname            *string
	class, lang               *string
	listing                   *Key
}

func latestOf(rec *record) latest {
	u, err := weburl.Parse(rec.page.URL)
	if err != nil || rec.item.Key != "" {
		return latest{listing: rec.response}
	}
	known := gjson.GetMany(rec.item.Insight, "class_label", "lang")
	l := latest{
		urlID: new(u.ID()), host: new(u.Host()), hostname: new(u.Hostname()),
		class: new(known[0].Str), lang: new(database.Text(known[1].Str)),
	}
	canonical := u.Canonical()
	if canonical != rec.page.URL {
		l.canonical = &canonical
	}
	if !rec.page.FinalURL.IsZero() && rec.page.FinalURL.Canonical() != canonical {
		l.finalID = new(rec.page.FinalURL.ID())
	}
	return l
}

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
func (s *Reader) LatestPages(ctx context.Context, f LatestFilter) ([]LatestPage, error) {
	args := pgx.NamedArgs{
		"tenant": f.Tenant, "url": f.URLID, "host": f.Host, "hostname": f.Hostname, "class": f.Class, "lang": f.Lang,
		"since": f.Since, "until": f.Until, "limit": f.Limit,
	}
	if f.After != nil {
		args["after_time"], args["after_url"] = f.After.FetchedAt, f.After.URLID
	}
	return pg.Collect(ctx, s.db, pgx.RowToStructByPos[LatestPage], `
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
}
