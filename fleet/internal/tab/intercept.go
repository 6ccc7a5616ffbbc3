package tab

import (
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/trawl/trawl/shared/weburl"
)

// blankImage is a transparent GIF of one pixel, in base64. It stands in for images that are off,
// since a failure would run the page's onerror handlers, which often replace the address.
const blankImage = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"

// interception is a request that the Fetch domain has paused, before it is sent or at its response.
type interception struct {
	RequestID, NetworkID, FrameID, ResourceType string
	RedirectedRequestID                         string
	Request                                     struct {
		URL, URLFragment string
		Headers          map[string]string
	}
	ResponseErrorReason string
	ResponseStatusCode  int
	ResponseHeaders     []struct{ Name, Value string }
}

func (i interception) answered() bool {
	return i.ResponseStatusCode != 0 || i.ResponseErrorReason != ""
}

// privateHeaders are headers for some origins only.
type privateHeaders struct {
	header  http.Header
	origins []string
}

// patterns says which requests are paused. No pattern tells the main frame from the others.
func (m *monitor) patterns(privateTo []string) params {
	patterns := []any{params{"resourceType": "Document"}}
	if !m.images {
		patterns = append(patterns, params{"resourceType": "Image"})
	}
	for _, origin := range privateTo {
		patterns = append(patterns, params{"urlPattern": origin + "/*"})
	}
	return params{"patterns": patterns}
}

// paused holds the main document's requests for the Pilot, and lets all others go at once.
func (m *monitor) paused(i interception) {
	if i.ResourceType == "Document" && i.FrameID == m.frame.id {
		if !i.answered() {
			m.frame.request, m.frame.intent, m.frame.wire = i.NetworkID, time.Time{}, wireResponse{}
		}
		m.frame.held = append(m.frame.held, i)
		return
	}

	method, p := "Fetch.continueRequest", params{"requestId": i.RequestID}
	if i.ResourceType == "Image" && !m.images {
		method, p["responseCode"], p["body"] = "Fetch.fulfillRequest", http.StatusOK, blankImage
		p["responseHeaders"] = entries(http.Header{"Content-Type": {"image/gif"}, "Access-Control-Allow-Origin": {"*"}})
	} else if u, err := weburl.Parse(i.Request.URL); err == nil && slices.Contains(m.private.origins, m.frame.origin) {
		// A page of another origin makes no request with the credentials.
		p["headers"] = entries(m.private.added(i, u))
	}
	m.conn.spawnLocked(func() {
		if exchange(m.conn.session, method, p, nil) != nil {
			m.conn.abort(i)
		}
	})
}

// abort ends a paused request and leaves the page as it is.
func (c *connection) abort(i interception) {
	// This fails only if the request has ended already.
	_ = exchange(c.session, "Fetch.failRequest", params{"requestId": i.RequestID, "errorReason": "Aborted"}, nil)
}

// added returns a request's headers, with the private ones if they are for u. Chromium drops
// headers that were given in this way at a redirect, so that each hop is judged anew.
func (p privateHeaders) added(i interception, u weburl.URL) http.Header {
	header := http.Header{}
	for name, value := range i.Request.Headers {
		header.Set(name, value)
	}
	header.Del("Cookie") // the network stack adds the jar's
	if slices.Contains(p.origins, u.Origin()) {
		maps.Copy(header, p.header)
	}
	return header
}

func entries(header http.Header) []any {
	list := []any{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			list = append(list, params{"name": name, "value": value})
		}
	}
	return list
}
