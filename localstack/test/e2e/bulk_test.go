package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// uploadCSV returns the id of the job that a list became. Unlike send, it streams and has no deadline.
func (a api) uploadCSV(t testing.TB, query string, list io.Reader) string {
	req := must(http.NewRequestWithContext(t.Context(), http.MethodPost, a.url+uploadPath+query, list))
	res, err := a.client.Do(req)
	require.NoError(t, err)
	defer res.Body.Close()
	return answer{res.StatusCode, res.Header, string(must(io.ReadAll(res.Body)))}.createdID(t)
}

func TestABulkListReusesThisMonthsPagesUnderItsOwnColumns(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/a": page("A")})
		send := func(query, batch string) result {
			return s.finish(t, s.uploadCSV(t, query, strings.NewReader("url,batch\n"+o.url+"/a,"+batch+"\nftp://x.test/,0\n")))
		}
		first := send("", "one")
		assert.Equal(t, []int64{2, 3}, each(first.outcomes, (*trawlv1.Outcome).GetLine))
		assert.JSONEq(t, `{"batch":"one"}`, first.records[0].Metadata)
		requests := len(o.got("/"))

		again := send("", "two")
		assert.Equal(t, []string{"stored reused", "failed invalid_url"}, each(again.outcomes, fate))
		assert.JSONEq(t, `{"batch":"two"}`, again.records[0].Metadata)
		assert.True(t, again.records[0].Reused)
		assert.Equal(t, "unchecked", again.records[0].Change)
		assert.Len(t, o.got("/"), requests, "not even robots.txt is asked for")

		assert.False(t, send("?force=true", "three").records[0].Reused)
		assert.False(t, s.crawl(t, &newJob{Urls: []string{o.url + "/a"}}).records[0].Reused)
		assert.Len(t, o.got("/a"), 3)

		for _, otherwise := range []string{"follow_redirects=false", "global_config=" + url.QueryEscape(`{"headers": {"Accept-Language": "de"}}`)} {
			assert.False(t, send("?"+otherwise, "four").records[0].Reused, otherwise)
			assert.True(t, send("?"+otherwise, "five").records[0].Reused, otherwise)
		}
	})
}

// BenchmarkUpload sends a million URLs, or TRAWL_BENCH_URLS, to a control plane that has no
// function, so that nothing is fetched.
func BenchmarkUpload(b *testing.B) {
	const (
		hosts     = 10_000
		leastRate = 20_000
		mostMB    = 300
	)
	urls := must(strconv.Atoi(cmp.Or(os.Getenv("TRAWL_BENCH_URLS"), "1000000")))
	for b.Loop() {
		s := own(b, split(0))
		list, sender := io.Pipe()
		go func() {
			rows := bufio.NewWriter(sender)
			fmt.Fprintln(rows, "url,sku")
			for n := range urls {
				fmt.Fprintf(rows, "https://shop-%d.test/products/%d,%d\n", n%hosts, n, n)
			}
			sender.CloseWithError(rows.Flush())
		}()
		began := time.Now()
		id := s.uploadCSV(b, "", list)
		rate, peak := float64(urls)/time.Since(began).Seconds(), s.server.peakMB(b)
		require.EqualValues(b, urls, s.watch(b, id, func(*trawlv1.Job) bool { return true }).Input.Accepted)

		verdict := "met"
		if rate < leastRate || peak >= mostMB {
			verdict = "MISSED"
			b.Fail()
		}
		fmt.Printf("%-7sadmission: %d URLs over %d hosts at %.0f/s, in %.0f MB at peak (target: %d/s or more, under %d MB)\n",
			verdict, urls, hosts, rate, peak, leastRate, mostMB)
	}
	b.ReportMetric(0, "ns/op")
}
