package polite

import (
	"cmp"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/setcookie"
	"github.com/trawl/trawl/shared/weburl"
)

// Cookies returns what the tab is to hold before it loads: the configured cookies, and over them
// those that the site has given the job.
func (s *Sender) Cookies() []render.Cookie {
	held := s.jar().forBrowser(s.task.URL.Site())
	return append(slices.DeleteFunc(s.configuredCookies(), func(cookie render.Cookie) bool {
		return slices.ContainsFunc(held, func(h render.Cookie) bool { return h.Name == cookie.Name && !expired(h) })
	}), held...)
}

func (s *Sender) configuredCookies() (cookies []render.Cookie) {
	u := s.task.URL
	header, configured := s.gateCookies(u), s.session.program.Configured(u)
	if configured {
		header = mergeCookies(header, s.request.Private.Get("Cookie"))
	}
	for pair := range strings.SplitSeq(header, "; ") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			cookies = append(cookies, render.Cookie{Name: name, Value: value, Domain: u.Hostname(), Path: "/", Secure: u.Scheme() == "https"})
		}
	}
	for _, own := range s.request.Render.Cookies {
		if own.Domain != "" || configured {
			cookies = append(cookies, render.Cookie{Name: own.Name, Value: own.Value, Domain: cmp.Or(own.Domain, u.Hostname()), Path: cmp.Or(own.Path, "/")})
		}
	}
	return cookies
}

// KeepCookies makes the job's own those that the tab now holds for the task's site, and forgets
// those of given that it has dropped. The configured ones may be secret, and are never stored.
// Nor are a sign-in's, and a tab may hold either kind from an earlier page of another origin.
func (s *Sender) KeepCookies(given, held []render.Cookie) {
	if auth := s.request.Auth; auth != nil && auth.TokenPath == "" && s.grant == nil {
		return
	}
	for _, cookie := range held {
		if !slices.ContainsFunc(given, func(was render.Cookie) bool { return sameCookie(was, cookie) && was.Value == cookie.Value }) {
			s.keepFromTab(s.jar(), cookie)
		}
	}
	for _, cookie := range given {
		if !expired(cookie) && !slices.ContainsFunc(held, func(is render.Cookie) bool { return sameCookie(is, cookie) }) {
			cookie.Expires = time.Unix(1, 0)
			s.keepFromTab(s.jar(), cookie)
		}
	}
	s.hideGranted(s.task.URL)
}

// keepFromTab puts a tab's cookie in a jar, if it is of the task's site and holds no secret.
func (s *Sender) keepFromTab(to *jar, cookie render.Cookie) {
	u, err := weburl.Parse("https://" + strings.TrimPrefix(cookie.Domain, "."))
	if err != nil || u.Site() != s.task.URL.Site() || !fitsBrowser(cookie) {
		return
	}
	secret := s.session.program.HoldsConfigured(cookie.Value) ||
		slices.Contains(strings.Split(s.request.Private.Get("Cookie"), "; "), cookie.Name+"="+cookie.Value) ||
		slices.ContainsFunc(s.configuredCookies(), func(own render.Cookie) bool { return own.Name == cookie.Name && own.Value == cookie.Value })
	if !secret {
		to.accept(u, http.Header{"Set-Cookie": {setCookie(cookie)}})
	}
}

// fitsBrowser reports whether a cookie survives the way to or from a browser, which carries only UTF-8.
func fitsBrowser(c render.Cookie) bool {
	return !strings.ContainsRune(c.Name+"="+c.Value, utf8.RuneError)
}

func sameCookie(a, b render.Cookie) bool {
	return a.Name == b.Name && a.Domain == b.Domain && a.Path == b.Path
}

func expired(c render.Cookie) bool { return !c.Expires.IsZero() && c.Expires.Before(time.Now()) }

// setCookie returns the header that would set a browser's cookie. net/http's would alter its value.
func setCookie(c render.Cookie) string {
	parts := []string{c.Name + "=" + c.Value, "Path=" + c.Path}
	if strings.HasPrefix(c.Domain, ".") {
		parts = append(parts, "Domain="+c.Domain)
	}
	if !c.Expires.IsZero() {
		parts = append(parts, "Expires="+c.Expires.UTC().Format(http.TimeFormat))
	}
	if c.Secure {
		parts = append(parts, "Secure")
	}
	if c.HTTPOnly {
		parts = append(parts, "HttpOnly")
	}
	return strings.Join(parts, "; ")
}

// forBrowser returns a site's cookies as a browser holds them. A deleted one has expired.
func (j *jar) forBrowser(site string) (cookies []render.Cookie) {
	for _, stored := range j.ofSite(site) {
		u, c, ok := parseStored(stored)
		if !ok {
			continue
		}
		cookie := render.Cookie{Name: c.Name, Value: setcookie.Value(c), Domain: u.Hostname(), Path: folderOf(u, c), Expires: c.Expires, Secure: c.Secure, HTTPOnly: c.HttpOnly}
		if !fitsBrowser(cookie) {
			continue
		}
		if c.Domain != "" && net.ParseIP(strings.Trim(u.Hostname(), "[]")) == nil {
			cookie.Domain = "." + strings.TrimPrefix(strings.ToLower(c.Domain), ".")
		}
		if c.MaxAge < 0 {
			cookie.Expires = time.Unix(1, 0)
		}
		cookies = append(cookies, cookie)
	}
	return cookies
}
