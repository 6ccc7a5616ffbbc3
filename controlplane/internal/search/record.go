package search

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/controlplane/internal/search/words"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/insight"
)

// maxText is how many bytes of a record and its documents are searched.
const maxText = 16 << 20

// Place is a kind of section of a record.
type Place string

// The places.
const (
	InTitle    Place = "title"
	InField    Place = "field"
	InText     Place = "text"
	InDocument Place = "document"
)

// weights are Postgres's. However often a word comes at one of these, ts_rank scores it below once at the next.
var weights = map[Place]string{InTitle: "A", InField: "B"}

// Document names a file of a record.
type Document struct{ ID, URL, Name string }

// section is a stretch of a record's text that no phrase leaves.
type section struct {
	place    Place
	text     string
	field    string
	document *Document
}

// Record is what a search tells of a record.
type Record struct {
	ID, JobID  uuid.UUID
	WebsiteID  *uuid.UUID
	URL, Title string
	CrawledAt  time.Time
}

// storedRecord is a record with all that is searched.
type storedRecord struct {
	Record
	Tenant                                uuid.UUID
	Content, Metadata, Insight, Documents string
}

// readRecords leaves out those that have been deleted or have expired.
func readRecords(ctx context.Context, db database.Querier, ids ...uuid.UUID) ([]storedRecord, error) {
	return database.All[storedRecord](ctx, db, `
		SELECT r.id, j.id, j.website_id, r.url, v.title, r.crawled_at, j.tenant_id, v.content, r.metadata::text,
			coalesce((SELECT body FROM annexes WHERE id = r.insight), ''), r.documents::text
		FROM unnest($1::uuid[]) AS wanted,
			LATERAL (SELECT * FROM records WHERE id = wanted LIMIT 1) r,
			LATERAL (SELECT * FROM versions WHERE id = r.version LIMIT 1) v,
			LATERAL (SELECT * FROM jobs WHERE num = r.job AND NOT records_expired LIMIT 1) j`, ids)
}

func (r storedRecord) lang() string { return database.Text(gjson.Get(r.Insight, "lang").Str) }

// stemLang is the language whose word forms the record is searched by. Listed items and files have none of their own.
func (r storedRecord) stemLang() string { return cmp.Or(r.lang(), "en") }

// sections returns the record's texts, weightiest first.
func (r storedRecord) sections(ctx context.Context, db database.Querier) ([]section, error) {
	var all []section
	room := maxText
	add := func(s section) {
		if s.text = words.Clip(s.text, room); s.text != "" {
			all, room = append(all, s), room-len(s.text)
		}
	}
	add(section{place: InTitle, text: r.Title})
	gjson.Parse(r.Metadata).ForEach(func(name, value gjson.Result) bool {
		eachValue(value, func(text string) { add(section{place: InField, field: name.Str, text: text}) })
		return true
	})
	product := gjson.Get(r.Insight, "product")
	for _, name := range []string{"name", "brand", "sku", "gtin"} {
		add(section{place: InField, field: "product_" + name, text: product.Get(name).Str})
	}
	add(section{place: InText, text: r.Content})
	// The main text leaves these out.
	for _, text := range []string{insight.Headline(r.Insight), gjson.Get(r.Insight, "description").Str} {
		if !strings.Contains(r.Title, text) && !strings.Contains(r.Content, text) {
			add(section{place: InText, text: text})
		}
	}
	seen := map[string]bool{"": true}
	for _, d := range gjson.Parse(r.Documents).Array() {
		if hash := d.Get("sha256").Str; !seen[hash] && room > 0 {
			seen[hash] = true
			var text string
			if err := db.QueryRow(ctx, `SELECT coalesce((SELECT plain FROM document_texts WHERE sha256 = $1 AND tenant_id = $2), '')`,
				hash, r.Tenant).Scan(&text); err != nil {
				return nil, err
			}
			if text != r.Content { // as it is where the record's URL is the file
				add(section{place: InDocument, text: text, document: &Document{d.Get("id").Str, d.Get("url").Str, d.Get("name").Str}})
			}
		}
	}
	return all, nil
}

// eachValue visits the strings and numbers in a JSON value.
func eachValue(value gjson.Result, visit func(string)) {
	switch value.Type {
	case gjson.String:
		visit(value.Str)
	case gjson.Number:
		visit(value.Raw)
	case gjson.JSON:
		value.ForEach(func(_, inner gjson.Result) bool {
			eachValue(inner, visit)
			return true
		})
	}
}
