package polite

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/secretshape"
)

const (
	// undatedLife is how long a gate's cookie lasts if it names no time. maxLife is a browser's limit.
	undatedLife = 30 * 24 * time.Hour
	maxLife     = 400 * 24 * time.Hour
)

var gateName = regexp.MustCompile(`(?i:(^|[^a-z])age([^a-z]|$|gate|verif|check|confirm)|adult|consent)|(^|[^A-Za-z])age[A-Z]`)

// KeepWon has a stored website keep, for its later jobs, the cookies that a tab gained by confirming a gate.
func (s *Sender) KeepWon(ctx context.Context, before, after []render.Cookie) error {
	won := newJar()
	for _, cookie := range after {
		if !slices.Contains(before, cookie) {
			s.keepFromTab(won, cookie)
		}
	}
	return s.keepForWebsite(ctx, won)
}

func (s *Sender) keepForWebsite(ctx context.Context, won *jar) error {
	hasCredentials := s.session.program.SignsIn() || s.request.Auth != nil || len(s.request.Private) > 0
	var lasting []frontier.GateCookie
	for _, stored := range won.takeChanged() {
		_, cookie, ok := parseStored(stored)
		if !ok || !mayLast(cookie, hasCredentials) || s.session.program.Scrub(stored.Header) != stored.Header {
			continue
		}
		life := undatedLife
		if !cookie.Expires.IsZero() {
			life = min(cookie.Expires.Sub(stored.SetAt), maxLife)
		}
		lasting = append(lasting, frontier.GateCookie{Cookie: stored, Expires: stored.SetAt.Add(life)})
	}
	return s.session.frontier.KeepGateCookies(ctx, s.session.plan, lasting)
}

// mayLast reports whether a cookie that came with a gate is surely no session's or sign-in's.
func mayLast(c *http.Cookie, hasCredentials bool) bool {
	id := secretshape.IsRandom(c.Value) || secretshape.IsSession(c.Name, c.Value)
	switch {
	case hasCredentials: // Any other cookie may say who has signed in.
		return gateName.MatchString(c.Name) && !id
	case gateName.MatchString(c.Name):
		return !id || !c.Expires.IsZero() || !secretshape.NamesSession(c.Name)
	case secretshape.NamesSession(c.Name):
		return false
	}
	return !id || !c.Expires.IsZero() && !secretshape.NamesSecret(c.Name)
}
