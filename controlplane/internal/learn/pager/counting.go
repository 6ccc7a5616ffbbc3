package pager

import (
	"regexp"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/nextpage"
	"github.com/trawl/trawl/shared/weburl"
)

// lastTwo matches a path whose last number is 2.
var lastTwo = regexp.MustCompile(`^(.*\D)2(\D*)$`)

// pageFolder matches a template that adds the page below the list's own path.
var pageFolder = regexp.MustCompile(`/(\pL+/\{page\}/?)$`)

// counting returns the pagination that counts in the URL. The list then ends at a page that is missing, empty or not new.
func counting(page weburl.URL, next nextpage.Next) (config.Pagination, bool) {
	c := next.Counter
	switch {
	case next.URL.IsZero():
		return config.Pagination{}, false
	case c.Offset:
		return config.Pagination{Type: "offset_based", OffsetParam: c.Param}, true
	case c.Param != "":
		return config.Pagination{Type: "page_based", PageParam: c.Param}, true
	case c.Path == "" && lastTwo.MatchString(next.URL.Path()):
		c.Path = lastTwo.ReplaceAllString(next.URL.Path(), "${1}{page}${2}")
	}
	// A relative template serves the site's other lists too.
	if tail := pageFolder.FindStringSubmatch(c.Path); tail != nil && strings.HasSuffix(page.Path(), "/") {
		c.Path = tail[1]
	}
	return config.Pagination{Type: "url_pattern", URLTemplate: c.Path}, c.Path != "" && !strings.Contains(c.Path, "${")
}
