package read

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

func TestEachKindOfContentGoesToItsReader(t *testing.T) {
	t.Parallel()
	const urlset = `<urlset><url><loc>https://shop.test/a</loc></url></urlset>`
	for name, c := range map[string]struct {
		contentType, body string
		seed, documents   bool

		reason  outcome.Reason
		content string
		links   int
		file    bool
	}{
		"a page":               {contentType: "text/html", body: `<p>Tea <a href="/a">pots</a>`, reason: outcome.Fetched, content: "Tea pots", links: 1},
		"a page with no type":  {body: `<html><p>Tea`, reason: outcome.Fetched, content: "Tea"},
		"a text as the seed":   {contentType: "text/plain", body: "Tea", seed: true, reason: outcome.Fetched, content: "Tea"},
		"a linked text":        {contentType: "text/plain", body: "Tea", reason: outcome.NotAPage},
		"a sitemap as seed":    {contentType: "application/xml", body: urlset, seed: true, reason: outcome.ReadAsSitemap, links: 1},
		"a file that's wanted": {contentType: "application/pdf", documents: true, reason: outcome.Fetched, file: true},
		"any other file":       {contentType: "application/pdf", reason: outcome.NotAPage},
		"a file as the seed":   {contentType: "application/pdf", seed: true, reason: outcome.Fetched, file: true},
		"a PDF with no type":   {contentType: "application/octet-stream", body: "%PDF-1.7\n", seed: true, reason: outcome.Fetched, file: true},
		"a seed with no text":  {contentType: "application/zip", seed: true, reason: outcome.NotAPage},
		"a PDF seed as HTML":   {contentType: "text/html", body: "%PDF-1.7", seed: true, reason: outcome.Fetched, file: true},
		"a file sent as HTML":  {contentType: "text/html", body: "%PDF-1.7", reason: outcome.NotAPage},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := weburl.MustParse("https://shop.test/")
			r := &Reader{Plan: &frontier.Plan{Config: config.NewSpider(u.String())}, Task: frontier.Task{Kind: frontier.KindPage, URL: u, Submitted: c.seed}}
			r.Plan.Config.Documents = c.documents
			var err error
			r.Program, err = workflow.Compile(&r.Plan.Config, nil)
			require.NoError(t, err)

			b := &Body{URL: u, Status: http.StatusOK, Header: http.Header{"Content-Type": {c.contentType}}, Bytes: []byte(c.body), Source: outcome.Fetched}
			b.Kind = r.KindOf(b)
			var reading Reading
			if err = r.Refuse(b); err == nil {
				b.Parsed = r.Parse(t.Context(), b)
				reading, err = r.Read(b)
			}
			if c.reason == outcome.NotAPage {
				assert.True(t, taskerr.Is(err, c.reason), err)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, c.reason, reading.Reason)
			assert.Len(t, reading.Links, c.links)
			if c.reason == outcome.Fetched {
				require.Len(t, reading.Items, 1)
				assert.Equal(t, c.content, reading.Items[0].Content)
				assert.Equal(t, c.file, len(reading.Items[0].Documents) == 1)
			}
		})
	}
}
