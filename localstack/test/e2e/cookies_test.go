package e2e

import (
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func needsCookie(cookie string, reply, otherwise http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Cookie"), cookie) {
			reply(w, r)
		} else {
			otherwise(w, r)
		}
	}
}

func TestCookiesLastThroughAJobAndNoLonger(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{
			"/":      with("Set-Cookie", "ticket=42; Path=/", page("Home", "/deck")),
			"/deck":  needsCookie("ticket=42", page("Deck", "/cabin"), status(403)),
			"/cabin": needsCookie("ticket=42", page("Cabin"), status(403)),
		})
		assert.ElementsMatch(t, []string{"Home", "Deck", "Cabin"}, s.crawl(t, spider(o.url)).titles())
		assert.Equal(t, "failed http_403", s.crawl(t, spider(o.url+"/deck")).fates(o)["/deck"])
	})
}

func TestTheArchiveIsWARCWithoutCookies(t *testing.T) {
	c := newCLI(t)
	o := serve(t, site{"/": with("Set-Cookie", "ticket=secret", with("X-Berth", "seven", page("Home")))})
	record := answer{body: c.run(0, "crawl", "--rps", "0", o.url).stdout.String()}

	uri, _ := record.at("storage_uri").(string)
	file, err := os.Open(filepath.Join(c.data, "archive", strings.TrimPrefix(uri, "archive://")))
	require.NoError(t, err)
	defer file.Close()
	object := string(must(io.ReadAll(must(gzip.NewReader(file)))))
	for _, part := range []string{"WARC/1.", "WARC-Type: response", "WARC-Target-URI: " + o.url, "X-Berth: seven", document("Home")} {
		assert.Contains(t, object, part)
	}
	assert.NotContains(t, object, "secret")
}
