package workflow

import (
	"crypto/rand"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/secretshape"
	"github.com/trawl/trawl/shared/template"
)

const (
	// grantedPrefix starts the name of what signing in gave. No ENV name has a dot.
	grantedPrefix = "signin."
	// maxGranted bounds the search where a site renews its cookies with every response.
	maxGranted = 64
)

// SignsIn reports whether the job has credentials, so that its sessions are worth as much as they are.
func (s *secrets) SignsIn() bool { return s.signsIn }

var unfitForName = regexp.MustCompile(`[^\w.-]`)

// HideGranted starts to hide a token or a cookie that signing in gave. In a URL its placeholder
// stands for the latest value of that name, so every process must be told before it calls Reveal.
func (s *secrets) HideGranted(name, value string) {
	s.grant(grantedPrefix+unfitForName.ReplaceAllString(name, "_"), value, true)
}

var accessHeader = regexp.MustCompile(`^Cookie$|Auth|Api-?[Kk]ey|Access|Session`)

// hideCarried starts to hide a token that a listed item or a page of a list gave for this request.
// Its URLs are left alone, since a process that has not made such a request could not fill them in.
func (s *secrets) hideCarried(a access, sc *scope) {
	texts := []text{a.auth.token}
	for name, t := range a.headers {
		if t.uses(isLate) && accessHeader.MatchString(name) && secretshape.NamesSecret(name) {
			texts = append(texts, t)
		}
	}
	for _, t := range texts {
		for _, part := range t {
			if part.ref.Source != template.Input && part.ref.Source != template.Response {
				continue
			}
			if value := bareToken(textOf(sc.part(part))); reachOf(value, unknownRole) == anywhere && sc.input.withoutTokens(value) == value {
				s.grant(grantedPrefix+"carried", value, false)
			}
		}
	}
}

func (s *secrets) grant(name, value string, inURLs bool) {
	if value == "" || s.known().echoed[name] == value {
		return
	}
	s.change(func(k *known) {
		k.echoed[name] = value
		if inURLs {
			k.linked[name] = value
		}
		if slices.ContainsFunc(k.inText, func(e *echo) bool { return e.value == value }) {
			return
		}
		e := newEcho(name, value, reachOf(value, secretRole))
		e.granted, k.inText, k.granted = true, k.inText.with(e), append(slices.Clone(k.granted), e)
		if inURLs {
			k.inURLs = k.inURLs.with(e)
		}
		if len(k.granted) > maxGranted {
			k.forgetOldest()
		}
	})
}

// forgetOldest drops a granted value that has been replaced, or else the oldest of all.
func (k *known) forgetOldest() {
	oldest := k.granted[max(slices.IndexFunc(k.granted, func(e *echo) bool { return k.echoed[e.name] != e.value }), 0)]
	for _, list := range []*echoes{&k.granted, &k.inText, &k.inURLs} {
		*list = slices.DeleteFunc(slices.Clone(*list), func(e *echo) bool { return e == oldest })
	}
	for _, values := range []map[string]string{k.echoed, k.linked} {
		maps.DeleteFunc(values, func(name, value string) bool { return name == oldest.name && value == oldest.value })
	}
}

// echoed returns the value for a name in an archived body. One that signing in gave is made up if
// the job has not signed in, as a re-extraction has not, and is hidden again like the first.
func (s *secrets) echoed(name string) (string, bool) {
	if _, ok := s.known().echoed[name]; !ok && strings.HasPrefix(name, grantedPrefix) {
		s.grant(name, rand.Text(), true)
	}
	value, ok := s.known().echoed[name]
	return value, ok
}
