package read

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

func TestAStepReadsFeedsAndTablesWhateverTheirTypeAndCharset(t *testing.T) {
	t.Parallel()
	const feed = "<?xml version='1.0' encoding='ISO-8859-2'?><rss><item><port>\xa3eba</port></item></rss>"
	for _, c := range []struct{ field, contentType, body, want string }{
		{"port", "application/rss+xml", feed, "Łeba"},
		{"port", "text/plain", feed, "Łeba"},
		{"port", "text/html", feed, "Łeba"},
		{"port", "text/html; charset=iso-8859-1", feed, "£eba"},
		{"{selector: port, as: markdown}", "text/xml", "<rss><item><port>&lt;b>Uig&lt;/b></port></item></rss>", "**Uig**"},
		{"{label: Port}", "application/vnd.ms-excel", "Port,Crew\nS\xe8te,9", "Sète"},
		{"{label: Port}", "text/tab-separated-values", "\xff\xfeP\x00o\x00r\x00t\x00\t\x00n\x00\n\x00A\x01\t\x001\x00", "Ł"},
	} {
		var faults fault.List
		parsed := config.ParseWorkflow([]byte("steps: [{name: l, type: crawl, config: {extraction: {item_selector: item, fields: {content: "+c.field+"}}}}]"), "", &faults)
		require.NoError(t, faults.Err())
		r := &Reader{Plan: &frontier.Plan{Config: parsed.Job(config.Run{SeedURL: "https://shop.test/l"}, &faults)}}
		require.NoError(t, faults.Err())
		var err error
		r.Program, err = workflow.Compile(&r.Plan.Config, nil)
		require.NoError(t, err)
		tasks, err := r.Program.Start()
		require.NoError(t, err)
		r.Task = frontier.Task{Kind: frontier.KindPage, URL: tasks[0].URL, Input: tasks[0].Input}

		b := &Body{URL: r.Task.URL, Status: http.StatusOK, Header: http.Header{"Content-Type": {c.contentType}}, Bytes: []byte(c.body), Source: outcome.Fetched}
		b.Kind = r.KindOf(b)
		require.NoError(t, r.Refuse(b), c.contentType)
		b.Parsed = r.Parse(t.Context(), b)
		reading, err := r.Read(b)
		require.NoError(t, err, c.contentType)
		require.Len(t, reading.Items, 1, c.contentType)
		assert.Equal(t, c.want, strings.TrimSpace(reading.Items[0].Content), c.contentType)
	}
}
