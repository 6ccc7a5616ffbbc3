// Package meta reads what a page says of itself: in its meta tags, JSON-LD and microdata, and in its
// headings and byline. Time is linear in the page's size. What it returns is valid UTF-8 with no
// NUL, and bounded by the constants below.
package meta

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/trawl/trawl/functions/internal/html/dom"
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
	// Headline is the heading that names the page, or dom.Root.
	Headline dom.ID

	byID map[Value]Item
	// headingIDs are the nodes of Headings.
	headingIDs []dom.ID
}

// reader holds what one walk over a page has gathered.
type reader struct {
	Facts
	tree *dom.Tree
	base weburl.URL

	// target and file are the short ways in which the page links to itself.
	target, file string

	tags   [tagCount]string
	levels []byte
	title  dom.ID
	// scripts hold JSON-LD, and scopes are the top-level microdata items, which end at scopeEnd.
	times, authorLinks, scripts, scopes []dom.ID
	scopeEnd                            dom.ID
	// queued and stream are what scripts push to a framework's loader.
	queued, stream []string
	// loading is set once those are being read.
	loading bool
	// referred is set once an item has used itemref.
	referred bool
	// listed are the entries that the page lists, once entries has looked for them.
	listed []entry
	looked bool
	// room is how many more bytes of JSON-LD may be kept.
	room int
}

// Read reads a page whose links are relative to base.
func Read(tree *dom.Tree, base weburl.URL) Facts {
	r := reader{tree: tree, base: base, target: base.Target()}
	r.file = r.target[strings.LastIndexByte(r.target, '/')+1:]
	r.walk()
	r.readJSONLD()
	r.Microdata = writeItems(microdata, tree, base, r.scopes)
	for _, text := range r.Microdata {
		r.addItem(Value(text).Item())
	}
	r.HeadingLevels, r.Headline = string(r.levels), r.headline()
	r.Generator = Clip(r.tags[tagGenerator], maxName)
	r.Lang = Clip(cmp.Or(r.Lang, r.tags[tagLanguage], r.OG["locale"]), maxName)
	r.readCredits()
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
