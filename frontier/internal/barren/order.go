package barren

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/shared/weburl"
)

const (
	// maxListings is how many pages are remembered until their other orders are read.
	maxListings = 256
	// orderBits of a listing's print are of its lines in their order, and the rest of its lines in any order.
	orderBits = 8
)

// sortParams choose the order of a list. C and O are the column and the order in a server's index of a folder.
var sortParams = []string{"C", "O", "order", "order_by", "orderby", "sort", "sort_by", "sortby"}

// onlySorts reports whether u has a query that does nothing but sort.
func onlySorts(u weburl.URL) bool {
	return u.Query() != "" && !slices.ContainsFunc(params(u), func(param string) bool {
		name, value, _ := strings.Cut(param, "=")
		return !slices.Contains(sortParams, name) || isNumber(value)
	})
}

// reorders reports whether p's query only reorders the lines of a page with the same path.
func (m *Memory) reorders(p *Page) bool {
	queried := p.Final.Query() != ""
	if p.Text == "" || !queried && !p.LinksToOwnQuery {
		return false
	}
	lines := strings.Split(p.Text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	slices.Sort(lines)
	listing := uint32(xxh3.HashString(p.Final.Host()+p.Final.Path()+"\n"+p.Title+"\n"+strings.Join(lines, "\n")))<<orderBits |
		uint32(xxh3.HashString(p.Text)%(1<<orderBits))
	at := slices.IndexFunc(m.Listings, func(other uint32) bool { return other>>orderBits == listing>>orderBits })
	if at < 0 {
		m.Listings = append(m.Listings[max(len(m.Listings)+1-maxListings, 0):], listing)
		return false
	}
	// Pages with the very same text may differ in their pictures or files, unless they say that they only sort.
	return onlySorts(p.Final) || queried && m.Listings[at] != listing && !p.HasDocuments
}
