package polite

import (
	"cmp"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/weburl"
)

// Browsers ignore a cookie over maxCookie bytes; maxCookiesSet bounds one response's.
const (
	maxCookie     = 4096
	maxCookiesSet = 50
)

// jar is a batch's copy of its job's cookies. They are stored as the headers that set them, and
// replayed into net/http's jar, which knows the rules.
type jar struct {
	cookies *cookiejar.Jar

	mu       sync.Mutex
	restored map[string]bool
	changed  map[string]frontier.Cookie
}

func newJar() *jar {
	cookies, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	return &jar{cookies: cookies, restored: map[string]bool{}, changed: map[string]frontier.Cookie{}}
}

// restore replays the stored cookies of those sites that it has not restored before.
func (j *jar) restore(sites []string, stored []frontier.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range stored {
		u, urlErr := weburl.Parse(c.URL)
		cookie, err := http.ParseSetCookie(c.Header)
		if j.restored[c.Site] || urlErr != nil || err != nil {
			continue
		}
		if cookie.MaxAge > 0 { // it counts from when the cookie was set
			cookie.Expires, cookie.MaxAge = c.SetAt.Add(time.Duration(min(cookie.MaxAge, 1<<30))*time.Second), 0
		}
		j.cookies.SetCookies(u.NetURL(), []*http.Cookie{cookie})
	}
	for _, site := range sites {
		j.restored[site] = true
	}
}

// header returns the Cookie header for a request to u.
func (j *jar) header(u weburl.URL) string {
	var pairs []string
	for _, c := range j.cookies.Cookies(u.NetURL()) {
		if c.Quoted {
			c.Value = `"` + c.Value + `"`
		}
		pairs = append(pairs, c.Name+"="+c.Value)
	}
	return strings.Join(pairs, "; ")
}

// accept takes the cookies that a response from u sets.
func (j *jar) accept(u weburl.URL, header http.Header) {
	j.mu.Lock()
	defer j.mu.Unlock()
	lines := header["Set-Cookie"]
	for _, line := range lines[:min(len(lines), maxCookiesSet)] {
		c, err := http.ParseSetCookie(line)
		if err != nil || len(line) > maxCookie {
			continue
		}
		j.cookies.SetCookies(u.NetURL(), []*http.Cookie{c})
		if identity, ok := identify(u, c); ok {
			j.changed[identity] = frontier.Cookie{Site: u.Site(), Identity: identity, URL: u.String(), Header: line, SetAt: time.Now()}
		}
	}
}

// identify names the stored cookie that c replaces. It returns false if u may not set c, which
// must then displace nothing.
func identify(u weburl.URL, c *http.Cookie) (identity string, ok bool) {
	domain, folder := strings.ToLower(strings.TrimPrefix(cmp.Or(c.Domain, u.Hostname()), ".")), c.Path
	if !strings.HasPrefix(folder, "/") {
		folder = path.Dir(u.Path())
	}
	return strings.Join([]string{u.Site(), domain, folder, c.Name}, ";"), strings.HasSuffix("."+u.Hostname(), "."+domain)
}

func (j *jar) takeChanged() []frontier.Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	defer clear(j.changed)
	return slices.Collect(maps.Values(j.changed))
}
