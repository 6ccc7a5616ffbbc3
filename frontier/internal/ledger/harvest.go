package ledger

import (
	"cmp"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// harvest is the responses and records of one commit.
type harvest struct {
	responses []*Response
	versions  []version
	annexes   []annex
	records   []*record
	// outdated holds the keys of the tasks that the site answered with no page.
	outdated []key
	history
}

type version struct {
	id             key
	title, content string
}

// record is a row of the records table, which describes each column.
type record struct {
	id, key, print, version         key
	response, previous, duplicateOf *key
	insight, markdown               *key
	similarity                      *float64
	seq                             int64
	task                            *task
	item                            *Item
	crawledAt                       time.Time
	change                          outcome.Change
	finalURL                        weburl.URL
}

// newID returns ids in the order of time, which keeps inserts at one end of an index.
func newID() key {
	return uuid.Must(uuid.NewV7())
}

// itemKey returns what an item is known by across runs. pageKey is that of the page that it is on.
func itemKey(t *task, pageKey key, item *Item) key {
	if item.Key == "" {
		return pageKey
	}
	u, _ := weburl.Parse(t.URL) // the host keeps apart the items of sites that one config reads
	return keyOf("item", u.Host()+"\x00"+strconv.Itoa(t.Step)+"\x00"+item.Key)
}

// reap keeps the response of a task that has ended, and makes a record of each item that the job
// does not yet have.
func (c *change) reap(t *task, pageKey key, r *Result) {
	c.job.Steps[t.Step].add(r.Fill)
	c.noteCut(t, r)
	if r.Abrupt {
		c.statements.Queue(`UPDATE tasks SET abrupt = true WHERE id = $1`, t.ID)
	}
	if response := r.Response; response != nil {
		if response.ID == uuid.Nil {
			response = new(*response) // the report must stay as it was, in case it is committed again
			response.ID = newID()
			c.harvest.responses = append(c.harvest.responses, response)
			c.job.Bytes += response.RawLength
		}
		t.Response = new(key(response.ID))
		c.rememberResponse(t, r)
	}
	if t.State != outcome.Stored && r.HTTPStatus != 0 {
		c.harvest.outdated = append(c.harvest.outdated, t.Key)
	}
	repeats := 0
	for i := range r.Items {
		item := &r.Items[i]
		rec := &record{id: newID(), key: itemKey(t, pageKey, item), response: t.Response, task: t, item: item, crawledAt: cmp.Or(r.CheckedAt, c.now())}
		if c.harvest.taken[rec.key] {
			repeats++
			continue
		}
		c.harvest.taken[rec.key] = true
		c.job.LastRecord++
		rec.seq, rec.finalURL = c.job.LastRecord, r.FinalURL
		t.Record = cmp.Or(t.Record, rec.seq)
		if t.State == outcome.Stored {
			c.compare(rec)
		} else {
			c.standIn(rec)
		}
		c.harvest.records = append(c.harvest.records, rec)
	}
	if repeats > 0 {
		c.logTask(t, levelWarning, "%d of the items on %s were left out, since the job has a record with the same key", repeats, t.URL)
	}
}

func (c *change) addVersion(title, content string) key {
	v := version{newID(), database.Text(title), database.Text(content)}
	c.harvest.versions = append(c.harvest.versions, v)
	return v.id
}

func (c *change) stageHarvest() {
	if responses := c.harvest.responses; len(responses) > 0 {
		c.statements.Queue(`
			INSERT INTO responses (`+responseColumns+`)
			SELECT * FROM unnest($1::uuid[], $2::timestamptz[], $3::bigint[], $4::bigint[], $5::smallint[],
				$6::text[], $7::text[], $8::text[], $9::text[], $10::text[], $11::bytea[])`,
			column(responses, func(r *Response) key { return r.ID }),
			column(responses, func(r *Response) time.Time { return r.FetchedAt }),
			column(responses, func(r *Response) int64 { return r.RawOffset }),
			column(responses, func(r *Response) int64 { return r.RawLength }),
			column(responses, func(r *Response) int { return r.HTTPStatus }),
			column(responses, func(r *Response) string { return r.FinalURL }),
			column(responses, func(r *Response) string { return clip(r.ContentType) }),
			column(responses, func(r *Response) string { return clip(r.ETag) }),
			column(responses, func(r *Response) string { return clip(r.LastModified) }),
			column(responses, func(r *Response) string { return r.StorageURI }),
			column(responses, func(r *Response) []byte { return r.Stamp }))
	}
	c.stageAnnexes()
	if records := c.harvest.records; len(records) > 0 {
		c.statements.Queue(`
			INSERT INTO records (job, seq, id, key, print, version, response, previous, duplicate_of, similarity,
				crawled_at, step, depth, reused, change, url, parent_url, metadata, documents, screenshot, insight, markdown, size)
			SELECT $1, * FROM unnest($2::bigint[], $3::uuid[], $4::uuid[], $5::uuid[], $6::uuid[], $7::uuid[], $8::uuid[], $9::uuid[],
				$10::float8[], $11::timestamptz[], $12::smallint[], $13::integer[], $14::boolean[], $15::text[], $16::text[], $17::text[],
				$18::text[]::json[], $19::text[]::json[], $20::text[]::json[], $21::uuid[], $22::uuid[], $23::integer[])`,
			c.job.Num,
			column(records, func(r *record) int64 { return r.seq }),
			column(records, func(r *record) key { return r.id }),
			column(records, func(r *record) key { return r.key }),
			column(records, func(r *record) key { return r.print }),
			column(records, func(r *record) key { return r.version }),
			column(records, func(r *record) *key { return r.response }),
			column(records, func(r *record) *key { return r.previous }),
			column(records, func(r *record) *key { return r.duplicateOf }),
			column(records, func(r *record) *float64 { return r.similarity }),
			column(records, func(r *record) time.Time { return r.crawledAt }),
			column(records, func(r *record) int { return r.task.Step }),
			column(records, func(r *record) int { return r.task.Depth }),
			column(records, func(r *record) bool { return r.task.Reason == outcome.Reused }),
			column(records, func(r *record) string { return string(r.change) }),
			column(records, func(r *record) string { return r.task.URL }),
			column(records, func(r *record) string { return r.task.ParentURL }),
			column(records, func(r *record) string { return database.Text(cmp.Or(r.item.Metadata, r.task.Metadata, "{}")) }),
			column(records, func(r *record) string { return database.Text(cmp.Or(r.item.Documents, "[]")) }),
			column(records, func(r *record) *string {
				if r.item.Screenshot == "" {
					return nil
				}
				return new(database.Text(r.item.Screenshot))
			}),
			column(records, func(r *record) *key { return r.insight }),
			column(records, func(r *record) *key { return r.markdown }),
			column(records, func(r *record) int { return r.item.Size() + len(r.task.Metadata) }))
	}
	c.stageEarlierScreenshots()
	if c.job.Mode != config.ModePreview {
		c.stageHistory()
		c.stageOutdated()
	}
}

// stageEarlierScreenshots gives a record that was read from the archive the screenshot of the last
// record, if that is of the same response.
func (c *change) stageEarlierScreenshots() {
	var ids []key
	for _, r := range c.harvest.records {
		archived := r.task.Reason == outcome.Reused || r.task.Reason == outcome.NotModified || r.task.Reason == outcome.Reextracted
		if archived && r.item.Screenshot == "" && c.plan.Config.Fetcher(r.task.Step) != config.MethodHTTP {
			ids = append(ids, r.id)
		}
	}
	if len(ids) > 0 {
		c.statements.Queue(`
			UPDATE records r SET screenshot = (SELECT screenshot FROM records WHERE id = r.previous AND response = r.response)
			WHERE id = ANY($1)`, ids)
	}
}
