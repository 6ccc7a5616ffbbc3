package discovery

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

// A name that ends in a dot stands for that name under any public suffix.
var (
	socialSites = strings.Fields(`bsky.app discord.com discord.gg facebook.com fb.com fb.me instagram.com linkedin.com linktr.ee pinterest. quora.com
		reddit.com snapchat.com t.co t.me threads.com threads.net tiktok.com tumblr.com twitch.tv twitter.com vimeo.com vk.com wa.me weibo.com
		whatsapp.com x.com youtu.be youtube.com`)
	// commonGround are marketplaces and directories. Their pages may tell of a product, but they are no brand's own.
	commonGround = strings.Fields(`alibaba.com aliexpress. allegro.pl amazon. amzn.to bol.com catawiki.com costco. ebay. etsy.com flipkart.com
		google. idealo. instacart.com jd.com lazada. mercadolibre. mercadolivre. rakuten. shopee. taobao.com target.com temu.com tmall.com
		tripadvisor. trustpilot.com walmart. wikipedia.org yelp.`)
)

// isUnder reports whether u is on one of the domains, or below one. A domain with a port covers that port alone.
func isUnder(u weburl.URL, domains []string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool {
		if strings.HasSuffix(domain, ".") && strings.Count(domain, ".") == 1 {
			return strings.HasPrefix(u.Site(), domain)
		}
		listed, err := weburl.Parse("http://" + domain)
		host := u.Hostname()
		if listed.Host() != listed.Hostname() {
			host = u.Host()
		}
		return err == nil && strings.HasSuffix("."+host, "."+listed.Host())
	})
}

// fetchable returns the links that are worth a request.
func (t *turn) fetchable(links []string) []string {
	return slices.DeleteFunc(slices.Clone(links), func(link string) bool {
		u, err := weburl.Parse(link)
		return err != nil || isUnder(u, socialSites) || isUnder(u, t.config.Discovery.ExcludeDomains)
	})
}

// disowned returns why a site cannot be a brand's own, or "".
func (t *turn) disowned(u weburl.URL) string {
	switch {
	case isUnder(u, socialSites):
		return u.Host() + " is a social site"
	case isUnder(u, commonGround):
		return u.Host() + " is a marketplace or a directory"
	case isUnder(u, t.config.Discovery.ExcludeDomains):
		return u.Host() + " is in exclude_domains"
	}
	return ""
}

// siteOf is equal for the addresses that one site may be reached by.
func siteOf(u weburl.URL) string { return strings.TrimPrefix(u.Host(), "www.") }

func homeOf(u weburl.URL) string { return u.Origin() + "/" }
