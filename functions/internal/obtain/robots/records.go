package robots

import (
	"bytes"
	"iter"
	"strings"

	"github.com/trawl/trawl/shared/utf8text"
)

const (
	keyUserAgent  = "User-agent"
	keyAllow      = "Allow"
	keyDisallow   = "Disallow"
	keyCrawlDelay = "Crawl-delay"
	keySitemap    = "Sitemap"
)

// records yields the key and value of each line; the key is "" where it is unknown.
func records(body []byte) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for line := range strings.FieldsFuncSeq(text(body), func(r rune) bool { return r == '\n' || r == '\r' }) {
			line, _, _ = strings.Cut(line, "#")
			key, value, ok := strings.Cut(line, ":")
			if !ok {
				// Two bare words are a record whose colon was forgotten.
				words := strings.Fields(line)
				if len(words) != 2 {
					continue
				}
				key, value = words[0], words[1]
			}
			if !yield(knownKey(key), strings.TrimSpace(value)) {
				return
			}
		}
	}
}

// text returns the whole lines within MaxSize. Bytes that are no UTF-8 stay as they are, so that
// a rule in an old charset matches the URLs which that site escapes in it.
func text(body []byte) string {
	cut := len(body) > MaxSize && body[MaxSize] != '\n' && body[MaxSize] != '\r'
	body = utf8text.Decode(body[:min(len(body), MaxSize)])
	if cut {
		body = body[:bytes.LastIndexAny(body, "\r\n")+1]
	}
	return string(body)
}

// knownKey also takes the common misspellings, since their authors' wish is plain.
func knownKey(key string) string {
	switch strings.ToLower(strings.TrimSpace(key)) {
	case "user-agent", "useragent", "user agent":
		return keyUserAgent
	case "allow":
		return keyAllow
	case "disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw":
		return keyDisallow
	case "crawl-delay", "crawldelay", "crawl delay":
		return keyCrawlDelay
	case "sitemap", "site-map":
		return keySitemap
	}
	return ""
}

// productToken returns the name that starts a User-agent value: "trawl" in "trawl/1.0".
func productToken(value string) string {
	if end := strings.IndexAny(value, " \t/,;("); end >= 0 {
		return value[:end]
	}
	return value
}
