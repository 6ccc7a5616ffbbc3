// Package robots reads robots.txt by RFC 9309. No file is refused: a line that makes no sense is
// skipped and the rest holds.
//
// temoto/robotstxt reads the values of Crawl-delay and Sitemap. Groups and rules are read here,
// because that library gives up on a file for one bad line, ranks rules otherwise than the RFC,
// and cannot say which rule decided.
package robots

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Agent is the name that Trawl answers to in robots.txt and robots tags.
const Agent = "trawl"

// MaxSize is how much of a file is read, the least that RFC 9309 allows.
const MaxSize = 500 << 10

// Rules is what one robots.txt asks of one crawler. It is safe for concurrent use, and its zero
// value allows everything.
type Rules struct {
	rules    []rule // the first that matches decides
	delay    time.Duration
	sitemaps []string
}

// Parse returns the rules for the crawler whose product token is agent: those of the groups that
// name it, or else those for "*". A longer body than MaxSize is cut there, and loses its unfinished line.
func Parse(body []byte, agent string) *Rules {
	var own, general audience
	var sitemaps []string
	inRules := false
	for key, value := range records(body) {
		switch key {
		case keyUserAgent:
			if inRules {
				own.inGroup, general.inGroup, inRules = false, false, false
			}
			token := productToken(value)
			own.readUserAgent(token != "" && strings.EqualFold(token, agent))
			general.readUserAgent(token == "*")
		case keyAllow, keyDisallow:
			inRules = true
			own.readRule(key, value)
			general.readRule(key, value)
		case keyCrawlDelay:
			own.readDelay(value)
			general.readDelay(value)
		case keySitemap:
			sitemaps = append(sitemaps, value)
		}
	}
	if !own.named {
		own = general
	}
	slices.SortStableFunc(own.rules, func(a, b rule) int { return cmp.Compare(b.rank, a.rank) })
	return &Rules{rules: own.rules, delay: own.delay, sitemaps: parseSitemaps(sitemaps)}
}

// Allows reports whether target, a path with its query, may be fetched, and gives the line that
// decided, such as "Disallow: /admin", or "" when none applies.
func (r *Rules) Allows(target string) (allowed bool, rule string) {
	if len(r.rules) == 0 || target == "/robots.txt" {
		return true, ""
	}
	target = normalize(cmp.Or(target, "/"))
	for i := range r.rules {
		if candidate := &r.rules[i]; candidate.matches(target) {
			return candidate.allow, candidate.line
		}
	}
	return true, ""
}

// CrawlDelay returns the pause asked for between requests, at most a day, or zero.
func (r *Rules) CrawlDelay() time.Duration { return r.delay }

// Sitemaps returns the sitemaps that the file lists, each once. They may be relative or no URLs.
func (r *Rules) Sitemaps() []string { return slices.Clone(r.sitemaps) }

// audience gathers the groups that are addressed to one name.
type audience struct {
	named   bool // anywhere in the file
	inGroup bool
	rules   []rule

	// Only a rule ends a group's list of agents, but a delay is meant for those listed since the
	// last delay, so it has its own, narrower, membership.
	inDelayGroup bool
	listing      bool
	delay        time.Duration
}

func (a *audience) readUserAgent(matches bool) {
	a.named = a.named || matches
	a.inGroup = a.inGroup || matches
	a.inDelayGroup = a.inDelayGroup && a.listing || matches
	a.listing = true
}

func (a *audience) readRule(key, pattern string) {
	a.listing = false
	if a.inGroup && pattern != "" {
		a.rules = append(a.rules, newRule(key, pattern))
	}
}

func (a *audience) readDelay(value string) {
	a.listing = false
	if a.inDelayGroup {
		a.delay = max(a.delay, parseDelay(value))
	}
}
