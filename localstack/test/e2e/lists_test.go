package e2e

import (
	"archive/zip"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
)

const (
	uploadPath = "/api/v1/crawl/upload"
	formType   = "multipart/form-data; boundary=part"
	formEnd    = "--part--\r\n"
)

var fastUpload = uploadPath + "?global_config=" + url.QueryEscape(limits(0, 5))

func formPart(name, content string) string {
	return fmt.Sprintf("--part\r\nContent-Disposition: form-data; name=%q\r\n\r\n%s\r\n", name, content)
}

func gzipList(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func rowCounts(rows, accepted, duplicate, rejected float64) map[string]any {
	return map[string]any{
		"data.input.rows": rows, "data.input.accepted": accepted, "data.input.duplicate": duplicate, "data.input.rejected": rejected,
		"data.input_open": false, "data.incomplete": false,
	}
}

func TestABatchReportsItsBadURLsAndReusesThisMonthsPages(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, tree(9))
	for _, options := range []string{"", "", `"force": true,`} {
		reply := s.post(t, "/api/v1/crawl/batch", `{%s "urls": ["%[2]s/p0", "ftp://x.test", "%[2]s/p0#top", "%[2]s/p1"], %s}`, options, o.url, noRateLimit)
		reply.is(t, 201, rowCounts(4, 2, 1, 1))
		assert.Contains(t, reply.body, `"bad_rows":[{"line":2,"text":"ftp://x.test"`)
		assert.ElementsMatch(t, []string{"/p0", "/p1"}, s.finish(t, reply.at("data.job_id").(string)).titles())
	}
	assert.Len(t, o.got("/p"), 4)
	s.post(t, "/api/v1/crawl/batch", `{"urls": ["words"]}`).is(t, 400, map[string]any{"error.code": "INVALID_REQUEST"})
}

func TestAnUploadIsReadHoweverItIsSent(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, tree(9))
	file := fmt.Sprintf("Link;Website;n\r\n%[1]s/p0;a.test;1\r\nwords;;2\r\n%[1]s/p0;;3\r\n", o.url)
	for name, sent := range map[string][]string{
		"as curl does":     {"&column=link", file, "Content-Type", "application/x-www-form-urlencoded"},
		"gzipped twice":    {"&column=1", gzipList(gzipList(file)), "Content-Encoding", "gzip"},
		"in a form":        {"", formPart("column", "Link") + formPart("file", file) + formEnd, "Content-Type", formType},
		"over the 4 MB":    {"&column=1", file + strings.Repeat(strings.Repeat(";", 1000)+"\n", 5000)},
		"with a key":       {"&column=1", file, "Idempotency-Key", o.url},
		"with it repeated": {"&column=1", file, "Idempotency-Key", o.url},
	} {
		t.Run(name, func(t *testing.T) {
			reply := s.send(t, http.MethodPost, fastUpload+sent[0], sent[1], sent[2:]...)
			reply.is(t, 201, rowCounts(3, 1, 1, 1))
			assert.Contains(t, reply.body, `"bad_rows":[{"line":3,"text":"words"`)
			r := s.finish(t, reply.at("data.id").(string))
			require.Len(t, r.records, 1)
			assert.JSONEq(t, `{"Website": "a.test", "n": "1"}`, r.records[0].Metadata)
		})
	}
	assert.Len(t, o.got("/p"), 1)
}

func TestAWorkbookIsUploadedAsAList(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, tree(9))
	var file strings.Builder
	archive := zip.NewWriter(&file)
	const row = `<table-row><table-cell><p>%s</p></table-cell><table-cell><p>%s</p></table-cell></table-row>`
	fmt.Fprintf(must(archive.Create("content.xml")), `<document><body><spreadsheet><table name="Sites">`+row+row+row+`</table></spreadsheet></body></document>`,
		"url", "town", o.url+"/p0", "Leeds", "words", "York")
	require.NoError(t, archive.Close())

	reply := s.send(t, http.MethodPost, fastUpload, formPart("file", file.String())+formEnd, "Content-Type", formType)
	reply.is(t, 201, rowCounts(2, 1, 0, 1))
	r := s.finish(t, reply.text("data.id"))
	require.Len(t, r.records, 1)
	assert.JSONEq(t, `{"town": "Leeds"}`, r.records[0].Metadata)
}

func TestAFileThatIsNoListMakesNoJob(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	for want, sent := range map[string][]string{
		"no valid URL": {"", "name\nAda\n"},
		".xlsx":        {"", "PK\x03\x04"},
		"choose one":   {"", "url,link\na.test,b.test\n"},
		"did you mean": {"?colum=1", "a.test"},
		"has no file":  {"", formPart("column", "1") + formEnd, "Content-Type", formType},
	} {
		reply := s.send(t, http.MethodPost, uploadPath+sent[0], sent[1], sent[2:]...)
		reply.is(t, 400, map[string]any{"error.details.job_id": nil})
		assert.Contains(t, reply.at("error.message"), want)
	}
}

func (a api) requireBroken(t *testing.T, id string) {
	t.Helper()
	r := a.finish(t, id)
	require.True(t, r.Incomplete)
	require.Equal(t, "input_broken", r.GetStopReason())
	require.Equal(t, []string{"/p0"}, r.titles())
}

func TestAnUploadThatBreaksOffIsNeverComplete(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, tree(9))
	file := o.url + "/p0\n"
	zipped := gzipList(file + o.url + "/p1")
	for name, sent := range map[string][]string{
		"gzip":              {zipped[:len(zipped)-4], "Idempotency-Key", o.url},
		"gzip, repeated":    {zipped[:len(zipped)-4], "Idempotency-Key", o.url},
		"a form":            {formPart("file", file), "Content-Type", formType},
		"an option is late": {formPart("file", file) + formPart("max_pages", "1") + formEnd, "Content-Type", formType},
	} {
		t.Run(name, func(t *testing.T) {
			reply := s.send(t, http.MethodPost, fastUpload, sent[0], sent[1:]...)
			reply.is(t, 400, map[string]any{"error.code": "UPLOAD_BROKEN"})
			s.requireBroken(t, reply.at("error.details.job_id").(string))
		})
	}

	t.Run("a connection, once crawling has begun", func(t *testing.T) {
		o := serve(t, tree(9))
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.url, "http://"))
		require.NoError(t, err)
		defer conn.Close()
		file := o.url + "/p0\n" + o.url + "/p1"
		_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nIdempotency-Key: %s\r\nContent-Length: 9999\r\n\r\n%s", fastUpload, o.url, file)
		require.NoError(t, err)
		until(t, "the first URL to be fetched", func() bool { return len(o.got("/p0")) > 0 })
		require.NoError(t, conn.Close())

		repeat := s.send(t, http.MethodPost, fastUpload, file, "Idempotency-Key", o.url)
		repeat.is(t, 400, map[string]any{"error.code": "UPLOAD_BROKEN"})
		s.requireBroken(t, repeat.at("error.details.job_id").(string))
	})
}

func TestAConnectUploadMustSayThatItIsComplete(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, tree(9))
	send := func(complete bool) (*trawlv1.UploadUrlsResponse, error) {
		stream, err := trawlv1connect.NewListServiceClient(http.DefaultClient, s.url).UploadUrls(patiently(t))
		require.NoError(t, err)
		options := &trawlv1.UploadOptions{GlobalConfig: limits(0, 5)}
		require.NoError(t, stream.Send(&trawlv1.UploadUrlsRequest{Options: options, Chunk: []byte(`{"n": 9007199254740993, "z": "\u0000", "url": "` + o.url)}))
		require.NoError(t, stream.Send(&trawlv1.UploadUrlsRequest{Chunk: []byte("/p0\"}\n"), Complete: complete}))
		return stream.CloseAndReceive()
	}
	res, err := send(true)
	require.NoError(t, err)
	records := s.finish(t, res.Job.Id).records
	require.Len(t, records, 1)
	assert.Contains(t, records[0].Metadata, "9007199254740993")

	_, err = send(false)
	assert.ErrorContains(t, err, "broke off after 1 rows")
}

func TestCrawlTakesATableAndAlwaysFetches(t *testing.T) {
	c, o := newCLI(t), serve(t, tree(9))
	list := filepath.Join(c.dir, "urls.csv")
	require.NoError(t, os.WriteFile(list, fmt.Appendf(nil, "Link,Website\n%[1]s/p0,a.test\n,b.test\n%[1]s/p0,\n", o.url), 0o600))
	assert.Contains(t, c.run(2, "crawl", "--urls", list).stderr.String(), "--column")

	for range 2 {
		p := c.run(0, "crawl", "--rps", "0", "--urls", list, "--column", "link")
		assert.Contains(t, p.stdout.String(), `"metadata":{"Website":"a.test"}`)
		assert.Contains(t, p.stderr.String(), "3 rows read: 1 accepted, 1 duplicate, 1 rejected")
	}
	assert.Len(t, o.got("/p"), 2)
}
