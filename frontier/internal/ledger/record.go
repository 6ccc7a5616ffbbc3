package ledger

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// record is a new record together with the version that it points at.
type record struct {
	id       uuid.UUID
	seq      int64
	task     *task
	finalURL string
	page     *Page
}

// store closes a task that reached a page. In a spider the page is stored only if no other URL
// has led to it: the task of its final URL keeps the record's number, whoever got there first.
func (c *change) store(t *task, r *Result) (record, bool) {
	final := c.finalTask(t, r.FinalURL)
	if final.Record != 0 {
		detail := storedByRedirect
		if final != t {
			detail = "it redirects to " + final.URL + ", which is already stored"
		}
		t.Record = final.Record
		c.setState(t, outcome.Duplicate, outcome.SameFinalURL, detail)
		return record{}, false
	}
	c.job.LastRecord++
	t.Record, final.Record = c.job.LastRecord, c.job.LastRecord
	c.touch(final)
	stored := record{id: uuid.Must(uuid.NewV7()), seq: t.Record, task: t, finalURL: t.URL, page: r.Page}
	detail := ""
	if !r.FinalURL.IsZero() {
		stored.finalURL = r.FinalURL.String()
		detail = "it redirects to " + stored.finalURL
	}
	c.setState(t, outcome.Stored, outcome.Fetched, detail)
	return stored, true
}

// finalTask returns the task that stands for the page on which t ended, and adds one if need be.
func (c *change) finalTask(t *task, finalURL weburl.URL) *task {
	if finalURL.IsZero() || c.plan.Scope == nil {
		return t
	}
	key := keyOf(KindPage, finalURL.Canonical())
	final := c.byKey[key]
	if final == t {
		return t
	}
	if final == nil {
		final = c.add(&task{Key: key, Kind: KindPage, URL: finalURL.String(), Host: finalURL.Host()})
	}
	if final.State == "" || final.State == outcome.Refused {
		final.ParentURL, final.Depth = t.URL, t.Depth // a link that was refused is no path to it
		c.setState(final, outcome.Alias, outcome.Fetched, "it was reached by a redirect from "+t.URL)
	}
	t.Target = final.ID
	c.shorten(final, t.Depth, t.URL)
	return final
}

// Recorded reports whether a spider has already stored the page at u.
func (l *Ledger) Recorded(ctx context.Context, plan *Plan, u weburl.URL) (recorded bool, err error) {
	err = l.db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM tasks WHERE job = $1 AND key = $2 AND record <> 0)`,
		plan.Num, keyOf(KindPage, u.Canonical())).Scan(&recorded)
	return recorded, err
}

func (c *change) stageRecords(records []record) {
	if len(records) == 0 {
		return
	}
	ids := column(records, func(r record) [16]byte { return r.id })
	times := column(records, func(r record) time.Time { return r.page.FetchedAt })
	c.statements.Queue(`
		INSERT INTO versions (tenant_id, id, fetched_at, raw_offset, raw_length, http_status,
			final_url, content_type, storage_uri, title, content)
		SELECT $1, * FROM unnest($2::uuid[], $3::timestamptz[], $4::bigint[], $5::bigint[], $6::smallint[],
			$7::text[], $8::text[], $9::text[], $10::text[], $11::text[])`,
		c.job.TenantID, ids, times,
		column(records, func(r record) int64 { return r.page.RawOffset }),
		column(records, func(r record) int64 { return r.page.RawLength }),
		column(records, func(r record) int { return r.task.HTTPStatus }),
		column(records, func(r record) string { return r.finalURL }),
		column(records, func(r record) string { return clip(r.page.ContentType) }),
		column(records, func(r record) string { return r.page.StorageURI }),
		column(records, func(r record) string { return database.Text(r.page.Title) }),
		column(records, func(r record) string { return database.Text(r.page.Content) }))
	c.statements.Queue(`
		INSERT INTO records (job, id, version, crawled_at, seq, depth, url, parent_url)
		SELECT $1, * FROM unnest($2::uuid[], $2::uuid[], $3::timestamptz[], $4::bigint[], $5::integer[], $6::text[], $7::text[])`,
		c.job.Num, ids, times,
		column(records, func(r record) int64 { return r.seq }),
		column(records, func(r record) int { return r.task.Depth }),
		column(records, func(r record) string { return r.task.URL }),
		column(records, func(r record) string { return r.task.ParentURL }))
}
