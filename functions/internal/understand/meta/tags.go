package meta

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// tag is what a meta tag tells, whichever of its names it goes by.
type tag int

const (
	tagUnknown tag = iota
	tagDescription
	tagOtherDescription
	tagLanguage
	tagGenerator
	tagAuthor
	tagOtherAuthor
	tagPublished
	tagDate
	tagCount
)

func tagOf(name string) tag {
	switch name {
	case "description":
		return tagDescription
	case "twitter:description", "dc.description", "dcterms.description":
		return tagOtherDescription
	case "content-language", "language", "dc.language", "dcterms.language":
		return tagLanguage
	case "generator":
		return tagGenerator
	case "author":
		return tagAuthor
	case "article:author", "og:article:author", "citation_author", "dc.creator", "dcterms.creator", "parsely-author", "sailthru.author", "byl":
		return tagOtherAuthor
	case "article:published_time", "og:article:published_time", "og:published_time", "article:published", "datepublished",
		"citation_publication_date", "dc.date.issued", "dcterms.issued", "parsely-pub-date":
		return tagPublished
	case "date", "pubdate", "publishdate", "publish-date", "publish_date", "publication_date", "citation_date",
		"dc.date", "dcterms.date", "dcterms.created", "sailthru.date":
		return tagDate
	}
	return tagUnknown
}

// readTag notes a meta tag. Of several with one meaning, the first that says something counts.
func (r *reader) readTag(id dom.ID) {
	for _, attr := range [...]string{"property", "name", "http-equiv"} {
		name := r.tree.Attr(id, attr)
		if name == "" || len(name) > maxName {
			continue
		}
		name = strings.ToLower(strings.TrimSpace(name))
		if t := tagOf(name); t != tagUnknown && r.tags[t] == "" {
			r.tags[t] = r.content(id)
		}
		if rest, ok := strings.CutPrefix(name, "og:"); ok {
			keepFirst(&r.OG, rest, r.ogValue(id, rest))
		} else if rest, ok := strings.CutPrefix(name, "product:"); ok {
			keepFirst(&r.ProductTags, rest, r.content(id))
		}
	}
}

// ogValue makes an address absolute, as Open Graph asks and many pages neglect.
func (r *reader) ogValue(id dom.ID, property string) string {
	value := r.content(id)
	if (property == "image" || property == "url") && value != "" && !strings.HasPrefix(value, "http") {
		if u, err := r.base.Resolve(value); err == nil {
			return u.String()
		}
	}
	return value
}

func (r *reader) content(id dom.ID) string {
	text := cmp.Or(r.tree.Attr(id, "content"), r.tree.Attr(id, "value"))
	return Clip(decoded(text), maxText)
}

// decoded undoes the escaping that templates apply once too often. A URL's "&copy=1" is left alone.
func decoded(text string) string {
	if strings.IndexByte(text, '&') < 0 || strings.IndexByte(text, ';') < 0 {
		return text
	}
	return dom.UnescapeAttr(text)
}

func keepFirst(tags *map[string]string, name, value string) {
	if name = Clip(name, maxName); name == "" || value == "" || len(*tags) == maxTags || (*tags)[name] != "" {
		return
	}
	if *tags == nil {
		*tags = map[string]string{}
	}
	(*tags)[name] = value
}
