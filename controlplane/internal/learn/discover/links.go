package discover

// This file tells an item's own link from its other links, and pages from files.

import (
	"regexp"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/naming"
)

var (
	documentEnding = regexp.MustCompile(`(?i)\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|wpd|csv|tsv|txt|epub|zip|gz|tgz|bz2|xz|7z)(?:$|[?&])`)
	mediaEnding    = regexp.MustCompile(`(?i)\.(?:jpe?g|png|gif|webp|svg|mp[34]|wav|wma|ogg|iso|exe|dmg|deb|rpm|jar|ics)(?:$|\?)`)
	fileScript     = regexp.MustCompile(`(?i)/(?:download|(?:get|view|show)?(?:file|pdf|attachment))(?:\.\w+)?/?\?|/download/?$|[?&]file\w*=`)
	fileWords      = regexp.MustCompile(`(?i)^\W*(?:pdf|download)\b|[(\[]pdf\b`)
	// asideLink matches an address or a name that is about an item's author or category, or does something to it.
	asideLink = regexp.MustCompile(`(?i)(?:^|[/ ?&_-])(?:authors?|users?|members?|profile|tags?|category|categories|cart|basket|login|share|vote|reply|compare)(?:$|[/ =?_.-])`)
)

func isFileURL(link string) bool {
	return documentEnding.MatchString(link) || mediaEnding.MatchString(link) || fileScript.MatchString(link)
}

func (p *page) leadsToFiles(c *column) bool {
	return c.mostly(isFileURL) || fileWords.MatchString(p.brief(c.node)) || strings.HasPrefix(elem.Attr(c.node, "type"), "application/")
}

// leadsToPages reports whether a column's links are mostly to pages of this site.
func (p *page) leadsToPages(c *column) bool {
	return c.mostly(func(link string) bool {
		to, ok := p.Link(link)
		return ok && to.Site() == p.URL.Site() && !isFileURL(link)
	})
}

// ownLink returns the column that leads to each item's own page, or nil.
func (p *page) ownLink(links []*column) (best *column) {
	var top float64
	for _, c := range links {
		samples := float64(len(c.texts))
		if 10*c.distinct() < 7*c.filled() || 2*c.filled() < len(c.texts) || p.leadsToFiles(c) {
			continue
		}
		score := 6*float64(c.distinct())/samples + float64(min(p.extents[c.node].letters, 40))/40
		for _, other := range links {
			if other != c && other.repeats(c) { // as a picture, a title and "more" do
				score += 0.5
			}
		}
		titled := p.isUnder(c.node, "h1", "h2", "h3", "h4", "h5") || meaningOf(naming.Words(elem.Attr(c.node, "class")+" "+elem.Attr(c.node.Parent, "class"))) == "title"
		if titled {
			score += 2
		} else if c.mostly(asideLink.MatchString) || asideLink.MatchString(elem.Attr(c.node, "class")+" "+elem.Attr(c.node, "rel")) {
			// In a list of people or of categories, that is all that an item says.
			if score -= 3; c.distinct() < c.filled() || 4*p.extents[c.node].letters < p.extents[c.scope].letters && p.extents[c.scope].letters > 60 {
				continue
			}
		}
		if score > top {
			best, top = c, score
		}
	}
	return best
}
