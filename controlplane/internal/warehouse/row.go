package warehouse

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/weburl"
)

// row is a row of page_metadata, but for the columns that ClickHouse works out.
type row struct {
	TenantID      uuid.UUID         `json:"tenant_id"`
	JobID         uuid.UUID         `json:"job_id"`
	RecordID      *uuid.UUID        `json:"record_id"`
	URLID         string            `json:"url_id"`
	NormalizedURL string            `json:"normalized_url"`
	FinalURL      string            `json:"final_url"`
	Host          string            `json:"host"`
	FetchTS       time.Time         `json:"fetch_ts"`
	HTTPStatus    int               `json:"http_status"`
	ContentType   string            `json:"content_type"`
	ContentLen    int               `json:"content_len"`
	ContentSHA256 digest            `json:"content_sha256,omitempty"`
	Lang          string            `json:"lang"`
	Title         string            `json:"title"`
	Description   string            `json:"description"`
	OG            map[string]string `json:"og,omitempty"`
	H1            string            `json:"h1"`
	H2            []string          `json:"h2,omitempty"`
	Headings      []string          `json:"headings,omitempty"`
	WordCount     int               `json:"word_count"`
	LinksOut      int               `json:"links_out"`
	ClassLabel    insight.Class     `json:"class_label"`
	Topics        []string          `json:"topics,omitempty"`
	StorageURI    string            `json:"storage_uri"`
	IngestSource  string            `json:"ingest_source"`
	Attempt       int               `json:"attempt"`
	Error         string            `json:"error"`
}

// locate leaves a list's row that was no URL as it was written, with no id.
func (r *row) locate(url string) {
	r.NormalizedURL, r.FetchTS = url, r.FetchTS.UTC()
	if u, err := weburl.Parse(url); err == nil {
		r.URLID, r.NormalizedURL, r.Host = u.ID(), u.Canonical(), u.Host()
	}
}

func (r *row) describe(page insight.Page) {
	r.Lang, r.Description, r.OG, r.Headings = page.Lang, page.Description, page.OG, page.Headings
	r.WordCount, r.LinksOut, r.ClassLabel, r.Topics = page.WordCount, page.LinksOut, page.Class, page.Topics
	for i := range min(len(page.Headings), len(page.HeadingLevels)) {
		switch level := page.HeadingLevels[i]; {
		case level == '1' && r.H1 == "":
			r.H1 = page.Headings[i]
		case level == '2':
			r.H2 = append(r.H2, page.Headings[i])
		}
	}
}

// digest goes into a FixedString.
type digest []byte

// MarshalJSON writes the bytes as they are, since ClickHouse would read \u00ff as two.
func (d digest) MarshalJSON() ([]byte, error) {
	text := append(make([]byte, 0, 2*sha256.Size), '"')
	for _, b := range d {
		if b < ' ' || b == '"' || b == '\\' {
			text = fmt.Appendf(text, `\u%04x`, b)
		} else {
			text = append(text, b)
		}
	}
	return append(text, '"'), nil
}
