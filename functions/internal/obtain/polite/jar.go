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
	"github.com/trawl/trawl/shared/setcookie"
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
	// all and changed are by identity.
	all, changed map[string]frontier.Cookie
}

func newJar() *jar {
	cookies, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	return &jar{cookies: cookies, restored: map[string]bool{}, all: map[string]frontier.Cookie{}, changed: map[string]frontier.Cookie{}}
}

// restore replays the stored cookies of those sites that it has not restored before.
func (j *jar) restore(sites []string, stored []frontier.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range stored {
		if !j.restored[c.Site] {
			j.replay(c)
		}
	}
	for _, site := range sites {
		j.restored[site] = true
	}
}

// replay sets a stored cookie, unless the jar has a later one in its place.
func (j *jar) replay(stored frontier.Cookie) {
	u, cookie, ok := parseStored(stored)
	if !ok {
		return
	}
	if stored.Identity, ok = identify(u, cookie); ok && !j.all[stored.Identity].SetAt.After(stored.SetAt) {
		j.cookies.SetCookies(u.NetURL(), []*http.Cookie{cookie})
		j.all[stored.Identity] = stored
	}
}

func parseStored(stored frontier.Cookie) (u weburl.URL, cookie *http.Cookie, ok bool) {
	u, urlErr := weburl.Parse(stored.URL)
	cookie, ok = setcookie.Parse(stored.Header)
	if urlErr != nil || !ok {
		return u, nil, false
	}
	if cookie.MaxAge > 0 { // it counts from when the cookie was set
		cookie.Expires, cookie.MaxAge = stored.SetAt.Add(time.Duration(min(cookie.MaxAge, 1<<30))*time.Second), 0
	}
	return u, cookie, true
}

// ofSite returns a site's cookies, deleted ones included.
func (j *jar) ofSite(site string) (cookies []frontier.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range j.all {
		if c.Site == site {
			cookies = append(cookies, c)
		}
	}
	return cookies
}

// header returns the Cookie header for a request to u.
func (j *jar) header(u weburl.URL) string {
	var pairs []string
	for _, c := range j.cookies.Cookies(u.NetURL()) {
		pairs = append(pairs, setcookie.Pair(c))
	}
	return strings.Join(pairs, "; ")
}

// accept takes the cookies that a response from u sets.
func (j *jar) accept(u weburl.URL, header http.Header) {
	j.mu.Lock()
	defer j.mu.Unlock()
	lines := header["Set-Cookie"]
	for _, line := range lines[:min(len(lines), maxCookiesSet)] {
		c, ok := setcookie.Parse(line)
		if !ok || len(line) > maxCookie {
			continue
		}
		j.cookies.SetCookies(u.NetURL(), []*http.Cookie{c})
		if identity, ok := identify(u, c); ok {
			j.all[identity] = frontier.Cookie{Site: u.Site(), Identity: identity, URL: u.String(), Header: line, SetAt: time.Now()}
			j.changed[identity] = j.all[identity]
		}
	}
}

// identify names the stored cookie that c replaces. It returns false if u may not set c, which
// must then displace nothing.
func identify(u weburl.URL, c *http.Cookie) (identity string, ok bool) {
	domain := strings.ToLower(strings.TrimPrefix(cmp.Or(c.Domain, u.Hostname()), "."))
	return strings.Join([]string{u.Site(), domain, folderOf(u, c), c.Name}, ";"), strings.HasSuffix("."+u.Hostname(), "."+domain)
}

func folderOf(u weburl.URL, c *http.Cookie) string {
	if strings.HasPrefix(c.Path, "/") {
		return c.Path
	}
	return path.Dir(u.Path())
}

func (j *jar) isEmpty() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.all) == 0
}

func (j *jar) takeChanged() []frontier.Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	defer clear(j.changed)
	return slices.Collect(maps.Values(j.changed))
}
