package page

import (
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding"

	"github.com/trawl/trawl/functions/internal/html/markup"
	"github.com/trawl/trawl/shared/weburl"
)

// Refresh is a page's request that the browser move on. It is zero when there is none, or when
// it names no URL and so only reloads.
type Refresh struct {
	URL   weburl.URL
	Delay time.Duration
	// InNoscript is set when only a browser without scripts would move on.
	InNoscript bool
}

// ParseRefresh reads the value of a Refresh header, such as "0; url=/new".
func ParseRefresh(value string, base weburl.URL) Refresh {
	return parseRefreshRule(value).resolve(base, nil)
}

// refreshRule is a refresh whose URL is not yet resolved.
type refreshRule struct {
	valid      bool
	delay      time.Duration
	href       string
	inNoscript bool
}

func (r refreshRule) resolve(base weburl.URL, enc encoding.Encoding) Refresh {
	if r.href == "" {
		return Refresh{}
	}
	u, err := base.ResolveIn(strings.Clone(r.href), enc)
	if err != nil {
		return Refresh{}
	}
	return Refresh{URL: u, Delay: r.delay, InNoscript: r.inNoscript}
}

// parseRefreshRule follows the HTML standard's "shared declarative refresh steps".
func parseRefreshRule(value string) refreshRule {
	value = skipSpace(value)
	rest := strings.TrimLeft(value, "0123456789.")
	if rest == value || rest != "" && !strings.ContainsAny(rest[:1], ";,"+markup.Space) {
		return refreshRule{}
	}
	whole, _, _ := strings.Cut(value[:len(value)-len(rest)], ".")
	seconds, _ := strconv.ParseInt(whole, 10, 32) // zero when empty, the largest when too large

	if rest = skipSpace(rest); rest != "" && (rest[0] == ';' || rest[0] == ',') {
		rest = skipSpace(rest[1:])
	}
	if len(rest) > len("url") && strings.EqualFold(rest[:len("url")], "url") {
		if href, ok := strings.CutPrefix(skipSpace(rest[len("url"):]), "="); ok {
			rest = skipSpace(href)
		}
	}
	if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		rest, _, _ = strings.Cut(rest[1:], rest[:1])
	}
	return refreshRule{valid: true, delay: time.Duration(seconds) * time.Second, href: rest}
}

func skipSpace(s string) string { return strings.TrimLeft(s, markup.Space) }
