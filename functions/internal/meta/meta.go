// Package meta reads what a page says of itself: in its meta tags, JSON-LD and microdata, and in its
// headings and byline. Time is linear in the page's size. What it returns is valid UTF-8 with no
// NUL, and bounded by the constants below.
package meta

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/trawl/trawl/functions/internal/dom"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	maxText     = 2000      // bytes of a description, or of a meta tag's content
	maxName     = 300       // bytes of a heading, an author or any other name
	maxHeadings = 500       // headings
	maxTags     = 64        // Open Graph properties, product tags and types, each
	maxItems    = 200       // top-level items, of JSON-LD and of microdata each
	maxJSON     = 512 << 10 // bytes of JSON-LD, and of microdata
	maxDepth    = 32        // levels of their JSON
)

// Facts is what a page says of itself. Fields that insight.Page also has are described there.
type Facts struct {
	Description string
	// Lang is the declared language as it was written, such as "en_GB".
	Lang                                         string
	Author, PublishedAt, CanonicalURL, Generator string
	OG                                           map[string]string
	Headings                                     []string
	HeadingLevels                                string
	LinksOut                                     int
	JSONLD, Microdata                            []json.RawMessage
	// Items are those of JSONLD and then of Microdata, each followed by its mainEntity. Types lists
	// their schema.org types, each once and without a prefix.
	Items []Item
	Types []string
	// ProductTags holds the meta tags named "product:…", by the rest of their names.
	ProductTags map[string]string
}

// reader holds what one walk over a page has gathered.
type reader struct {
	Facts
	tree *dom.Tree
	base weburl.URL

	tags   [tagCount]string
	levels []byte
	// scripts hold JSON-LD, and scopes are the top-level microdata items.
	scripts, scopes []dom.ID
}

// Read reads a page whose links are relative to base.
func Read(tree *dom.Tree, base weburl.URL) Facts {
	r := reader{tree: tree, base: base}
	r.walk()
	r.readJSONLD()
	r.HeadingLevels = string(r.levels)
	r.Generator = Clip(r.tags[tagGenerator], maxName)
	r.Lang = Clip(cmp.Or(r.Lang, r.tags[tagLanguage], r.OG["locale"]), maxName)
	r.Description = cmp.Or(r.tags[tagDescription], r.OG["description"], r.tags[tagTwitterDescription])
	return r.Facts
}

// Clip returns text on one line, trimmed, in valid UTF-8 of at most size bytes.
func Clip(text string, size int) string {
	text = dom.OneLine(text[:min(len(text), 4*size)])
	if text = text[:min(len(text), size)]; !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "")
	}
	return strings.TrimSpace(text)
}
