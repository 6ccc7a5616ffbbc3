package provider

import (
	"cmp"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/shared/weburl"
)

// The provider puts sitePrefix before each of the site's headers, and before three of its own.
const (
	sitePrefix = "Spb-"
	costHeader = "Spb-Cost"
	// firstStatusHeader is the status before any redirect.
	firstStatusHeader = "Spb-Initial-Status-Code"
	finalURLHeader    = "Spb-Resolved-Url"
)

func siteResponse(asked weburl.URL, response *fetch.Response, body []byte) Response {
	page := Response{Status: response.Status, URL: cmp.Or(finalURL(response), asked), Header: siteHeader(response.Header, body), Body: body}
	// Other first statuses may be those of a redirect, or of a challenge that was then passed.
	first, _ := strconv.Atoi(response.Header.Get(firstStatusHeader))
	if page.URL == asked && (first == http.StatusNotFound || first == http.StatusGone) {
		page.Status = first
	}
	return page
}

// finalURL is zero if the provider names none.
func finalURL(response *fetch.Response) weburl.URL {
	u, _ := weburl.Parse(response.Header.Get(finalURLHeader))
	return u
}

func siteHeader(given http.Header, body []byte) http.Header {
	header := http.Header{}
	for name, values := range given {
		if own, ok := strings.CutPrefix(name, sitePrefix); ok && name != costHeader && name != firstStatusHeader && name != finalURLHeader {
			header[own] = values
		}
	}
	for _, framing := range []string{"Content-Encoding", "Content-Length", "Transfer-Encoding"} {
		header.Del(framing)
	}
	contentType := cmp.Or(header.Get("Content-Type"), given.Get("Content-Type"))
	// A rendered page is written out anew, whatever charset it came in.
	if kind, _, _ := mime.ParseMediaType(contentType); kind == "text/html" && utf8.Valid(body) {
		contentType = "text/html; charset=utf-8"
	}
	if contentType != "" {
		header.Set("Content-Type", contentType)
	}
	return header
}
