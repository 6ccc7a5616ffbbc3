package robots

import (
	"strings"
	"time"

	"github.com/temoto/robotstxt"
)

// maxDelay keeps arithmetic on a delay from overflowing.
const maxDelay = 24 * time.Hour

// parseDelay returns zero for what is no number of seconds. The library is shown one line at a
// time, so a bad value costs only itself.
func parseDelay(value string) time.Duration {
	seconds, _, _ := strings.Cut(strings.Replace(strings.ToValidUTF8(value, "?"), ",", ".", 1), " ")
	data, err := robotstxt.FromString("User-agent: *\nCrawl-delay: " + strings.TrimSuffix(seconds, "s") + "\n")
	if err != nil {
		return 0
	}
	delay := data.FindGroup("*").CrawlDelay
	if delay < 0 { // the library refuses negative values, so this is an overflow
		return maxDelay
	}
	return min(delay, maxDelay)
}

func parseSitemaps(values []string) []string {
	var file strings.Builder
	seen := map[string]bool{"": true}
	for _, value := range values {
		// The library would end the URL at a space, and log bytes that are no UTF-8.
		if value = escape(value, func(c byte) bool { return c <= ' ' || c > '~' }); !seen[value] {
			seen[value] = true
			file.WriteString("Sitemap: " + value + "\n")
		}
	}
	data, err := robotstxt.FromString(file.String())
	if err != nil {
		return nil
	}
	return data.Sitemaps
}
