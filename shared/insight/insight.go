// Package insight is what Trawl understands of a page with no selectors. Its JSON is stored with
// each record, so fields are only ever added.
package insight

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Page is what an HTML page says of itself, and what its text shows. What is unknown is empty.
type Page struct {
	Description string `json:"description,omitempty"`
	// Lang is a primary language subtag in lower case, such as "de".
	Lang   string `json:"lang,omitempty"`
	Author string `json:"author,omitempty"`
	// PublishedAt is RFC 3339, or only its date if the page gives no time with a zone.
	PublishedAt  string `json:"published_at,omitempty"`
	CanonicalURL string `json:"canonical_url,omitempty"`
	// NoIndex is set if a robots <meta> or X-Robots-Tag asks that the page be left out of search results.
	NoIndex bool `json:"noindex,omitempty"`
	// OG holds the Open Graph properties, by name without "og:".
	OG map[string]string `json:"og,omitempty"`
	// Headings are in page order, and HeadingLevels has a digit for each.
	Headings      []string `json:"headings,omitempty"`
	HeadingLevels string   `json:"heading_levels,omitempty"`
	// JSONLD and Microdata hold one JSON object for each top-level item.
	JSONLD    []json.RawMessage `json:"json_ld,omitempty"`
	Microdata []json.RawMessage `json:"microdata,omitempty"`
	// WordCount is that of the record's extracted_content.
	WordCount int `json:"word_count,omitempty"`
	// LinksOut counts the links that lead to another web page.
	LinksOut int      `json:"links_out,omitempty"`
	Class    Class    `json:"class_label,omitempty"`
	Topics   []string `json:"topics,omitempty"`
	Product  *Product `json:"product,omitempty"`
}

// Class is a page's kind.
type Class string

// The classes.
const (
	ClassProduct Class = "product"
	ClassNews    Class = "news"
	ClassBlog    Class = "blog"
	ClassOther   Class = "other"
)

// Product is what a product page offers.
type Product struct {
	Name string `json:"name,omitempty"`
	// Price is a decimal with a point and no grouping, and Currency its ISO 4217 code.
	Price    string `json:"price,omitempty"`
	Currency string `json:"currency,omitempty"`
	SKU      string `json:"sku,omitempty"`
	GTIN     string `json:"gtin,omitempty"`
	Brand    string `json:"brand,omitempty"`
	// Availability is InStock or OutOfStock.
	Availability string   `json:"availability,omitempty"`
	Images       []string `json:"images,omitempty"`
}

// The values of Product.Availability.
const (
	InStock    = "InStock"
	OutOfStock = "OutOfStock"
)

// Indexing returns the CanonicalURL and NoIndex in a Page's JSON.
func Indexing(page string) (canonicalURL string, noIndex bool) {
	return gjson.Get(page, "canonical_url").Str, gjson.Get(page, "noindex").Bool()
}

// Headline returns the first h1 in a Page's JSON, or "".
func Headline(page string) string {
	i := strings.IndexByte(gjson.Get(page, "heading_levels").Str, '1')
	if i < 0 {
		return ""
	}
	return gjson.Get(page, "headings."+strconv.Itoa(i)).Str
}
